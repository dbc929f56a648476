with steps as (
    select
        brand,
        unnest(minutes, recursive := true)
    from {{ ref('lift_fits') }}
)

select
    brand,
    to_timestamp(start_s) as minute_at,
    duration_s::integer as duration_s,
    actual_sessions,
    baseline_sessions,
    tv_sessions
from steps
order by brand, start_s
