-- As minute m begins, the audience is the stays with tuned_in_at < m <= tuned_out_at.
with steps as (
    select
        station,
        unnest([in_s, out_s]) + 60 as minute_s,
        unnest([weight, -weight]) as step
    from {{ ref('int_stays') }}
    where is_counted and not is_check
),

meter as (
    select
        station,
        minute_s,
        (sum(sum(step)) over (partition by station order by minute_s))::double as audience
    from steps
    group by station, minute_s
),

estimates as (
    select
        *,
        epoch(second_at)::bigint as second_s
    from {{ ref('fct_break_audience') }}
    where status = 'ok' and epoch(second_at) % 60 = 0
)

select
    estimates.break_id,
    estimates.second_offset,
    estimates.audience,
    meter.audience as meter_audience
from estimates
asof left join meter on estimates.station = meter.station and estimates.second_s >= meter.minute_s
where
    not coalesce(
        abs(estimates.audience - coalesce(meter.audience, 0))
        <= 1e-6 + 1e-9 * coalesce(meter.audience, 0),
        false
    )
