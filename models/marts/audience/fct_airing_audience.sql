with airings as (
    select
        *,
        {{ epoch_s('aired_at') }} as start_s,
        least(greatest(ceil(coalesce(duration_s, {{ usual_duration_s() }})), 1), 3600)::bigint
            as length_s,
        -- The panel counts a station's whole audience, of which a local spot reaches a part.
        market is not null
        and count(distinct coalesce(market, '')) over (partition by station) > 1 as is_local
    from {{ ref('dim_airings') }}
),

breaks as (
    select * from {{ ref('int_breaks') }}
),

stations as (
    select station from {{ ref('int_station_minutes') }}
    where not is_check
    group by station
),

panel as (
    select if(bool_and(weight = 1), 'panellists', 'weighted') as audience_unit
    from {{ ref('stg_viewing') }}
),

-- A spot logged to the minute may have started in any second of it.
airing_minutes as (
    select
        airing_id,
        station,
        start_s,
        start_s + length_s + time_precision_s - 1 as end_s,
        unnest(range({{ minute_of('start_s') }}, end_s, 60)) as minute_s
    from airings
    where not is_local
),

seconds as (
    select
        airing_minutes.*,
        breaks.break_id,
        breaks.logged_start_s,
        minutes.opening_viewers,
        minutes.minute_audience,
        {{ unnest_seconds() }}
    from {{ ref('int_converted_minutes') }} as minutes
    inner join airing_minutes using (station, minute_s)
    inner join breaks using (break_number)
    where not minutes.is_check
),

means as (
    select
        airing_id,
        count(*) as measured_s,
        arg_min(break_id, second_s) as break_id,
        arg_min(second_s - logged_start_s, second_s) as second_offset,
        arg_min(opening_viewers, second_s) as viewer_count,
        {% for measure in ['audience', 'audience_lower', 'audience_upper', 'minute_audience'] %}
            {{ exact_sum(measure) }} / count(*) as {{ measure }}
            {%- if not loop.last %},{% endif %}
        {% endfor %}
    from seconds
    where second_s >= start_s and second_s < end_s
    group by airing_id
)

select
    airings.airing_id,
    airings.spot_id,
    airings.brand,
    airings.aired_at,
    airings.station,
    airings.counted_cost as cost,
    case
        when means.audience > 0 then 'ok'
        when means.audience = 0 then 'no_viewers'
        when stations.station is null then 'no_viewing'
        when airings.is_local then 'local_airing'
        else 'no_measured_break'
    end as status,
    means.break_id,
    means.second_offset::integer as second_offset,
    means.viewer_count,
    case when means.audience is not null then panel.audience_unit end as audience_unit,
    means.audience,
    means.audience_lower,
    means.audience_upper,
    means.minute_audience,
    means.minute_audience / nullif(means.audience, 0) - 1 as overstatement,
    1000 * airings.counted_cost / nullif(means.audience, 0) as cost_per_thousand,
    1000 * airings.counted_cost / nullif(means.minute_audience, 0) as minute_cost_per_thousand
from airings
cross join panel
left join stations on airings.station = stations.station
left join means
    on airings.airing_id = means.airing_id and 2 * means.measured_s >= airings.length_s
order by airings.brand, airings.aired_at, airings.airing_id
