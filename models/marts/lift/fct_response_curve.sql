with steps as (
    select
        brand,
        time_to_peak_s,
        time_to_half_s,
        time_to_90_s,
        unnest(curve, recursive := true)
    from {{ ref('lift_fits') }}
)

select
    brand,
    lag_s::integer as lag_s,
    share,
    share_lower,
    share_upper,
    round(sum(share) over (partition by brand order by lag_s), 9) as cumulative_share,
    time_to_peak_s,
    time_to_half_s,
    time_to_90_s
from steps
order by brand, lag_s
