with pods as (
    select
        *,
        lag(end_s) over in_order as previous_end_s,
        -- An exit song makes a longer lead-in than a cue.
        lead(start_s - if(break_type = 'in_show', 20, 75)) over in_order as next_lead_in_s
    from {{ ref('int_pods') }}
    window in_order as (partition by station order by start_s)
),

minutes as (
    select distinct
        pod,
        minute_s,
        opening_audience,
        closing_viewers,
        opening_viewers,
        arrivals,
        departures,
        list_sum(pattern_weights) as weight,
        list_sum(pattern_squares) as square
    from {{ ref('int_break_minutes') }}
    where not is_check
),

-- Dividing by this weight gives counts that vary as so many unweighted panellists would.
units as (
    select
        pod,
        sum(square::decimal(38, 16))::double / sum(weight::decimal(38, 16))::double as pod_unit,
        sum(opening_audience::decimal(38, 16))::double / sum(opening_viewers) as mean_weight,
        max(opening_viewers) as most_viewers
    from minutes
    group by pod
),

scaled as (
    select
        *,
        coalesce(
            case when pod_unit > 0 and isfinite(pod_unit) then pod_unit end,
            case when mean_weight > 0 and isfinite(mean_weight) then mean_weight end
        ) as unit
    from minutes
    inner join units using (pod)
)

select
    pod,
    pods.station,
    pods.program,
    pods.break_type,
    scaled.minute_s - pods.start_s as minute_start,
    pods.end_s - pods.start_s as length,
    scaled.opening_audience / scaled.unit as at_risk,
    scaled.departures / scaled.unit as departures,
    scaled.arrivals / scaled.unit as arrivals
from scaled
inner join pods using (pod)
where
    scaled.unit is not null
    and coalesce(scaled.minute_s >= pods.previous_end_s + 45, true)
    and coalesce(scaled.minute_s + 60 <= pods.next_lead_in_s, true)
    and not {{
        are_strays('least(scaled.opening_viewers, scaled.closing_viewers)', 'scaled.most_viewers')
    }}
