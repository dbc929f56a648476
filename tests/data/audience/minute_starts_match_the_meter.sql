-- As minute m begins, the audience is the stays with tuned_in_at < m <= tuned_out_at.
with steps as (
    select
        station,
        unnest([in_s, out_s]) + 60 as minute_s,
        unnest([weight, -weight]) as step
    from {{ ref('int_stays') }}
    where is_counted and not is_check
),

timeline as (
    select
        station,
        minute_s,
        sum(step) as step
    from steps
    group by all
    union all by name
    select
        station,
        epoch(second_at)::bigint as minute_s,
        break_id,
        audience
    from {{ ref('fct_break_audience') }}
    where status = 'ok' and epoch(second_at) % 60 = 0
)

select
    *,
    coalesce(sum(step) over (partition by station order by minute_s), 0)::double as meter_audience
from timeline
qualify break_id is not null and abs(audience - meter_audience) > 1e-6 + 1e-9 * meter_audience
