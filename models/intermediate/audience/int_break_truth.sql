with stays as (
    select * from {{ ref('int_stays') }}
    where is_check and is_counted and in_s < out_s
),

breaks as (
    select * from {{ ref('int_breaks') }}
),

-- As with the meter's minutes, a change in one second shows from the start of the next.
changes as (
    select
        station,
        unnest([in_s, out_s]) + 1 as second_s,
        unnest([weight, -weight]) as change
    from stays
),

audiences as (
    select
        station,
        second_s,
        (sum(sum(change)) over (partition by station order by second_s))::double as audience
    from changes
    group by station, second_s
),

seconds as (
    select
        break_number,
        station,
        minute_audience,
        opening_audience,
        closing_audience,
        {{ unnest_seconds() }}
    from {{ ref('int_converted_minutes') }}
    where is_check
),

compared as (
    select
        seconds.*,
        seconds.opening_audience + seconds.second_s % 60 / 60
        * (seconds.closing_audience - seconds.opening_audience) as straight_line_audience,
        coalesce(audiences.audience, 0) as truth
    from seconds
    asof left join audiences
        on seconds.station = audiences.station and seconds.second_s >= audiences.second_s
),

errors as (
    select
        break_number,
        count(*) as second_count,
        sum(truth order by second_s) as true_audience_sum,
        count(*) filter (truth between audience_lower - 1e-6 and audience_upper + 1e-6)
            as covered_count,
        {% for measure in ['audience', 'straight_line_audience', 'minute_audience'] %}
            sum(abs({{ measure }} - truth) order by second_s) as {{ measure }}_error
            {%- if not loop.last %},{% endif %}
        {% endfor %}
    from compared
    group by break_number
),

-- Joining by the hour keeps a stay from being compared with every break of its station.
break_hours as (
    select
        *,
        unnest(generate_series(start_s // 3600, end_s // 3600)) as hour
    from breaks
),

hours as (
    select
        coalesce(min(hour), 0) as first_hour,
        coalesce(max(hour), 0) as last_hour
    from break_hours
),

stay_hours as (
    select
        stays.*,
        unnest(
            generate_series(greatest(in_s // 3600, first_hour), least(out_s // 3600, last_hour))
        ) as hour
    from stays
    cross join hours
),

reached as (
    select
        break_hours.break_number,
        stay_hours.viewer_id,
        arg_min(stay_hours.weight, stay_hours.in_s) as weight
    from stay_hours
    inner join break_hours using (station, hour)
    where stay_hours.in_s < break_hours.end_s - 1 and stay_hours.out_s >= break_hours.start_s
    group by all
)

select
    errors.*,
    sum(reached.weight)::double as true_reach
from errors
inner join reached using (break_number)
group by all
having true_reach > 0
