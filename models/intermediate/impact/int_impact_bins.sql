with fits as (
    select * from {{ ref('window_fits') }}
),

bins as (
    select
        window_id,
        unnest(bins, recursive := true)
    from fits
),

accumulated as (
    select
        *,
        actual - counterfactual as excess,
        sum(actual - counterfactual) over (partition by window_id order by bin_start_s) as so_far
    from bins
),

-- Rounded, so that the first of two equal peaks wins whatever the last digits say.
peaked as (
    select
        *,
        arg_min(bin_start_s, (-round(so_far, 8), bin_start_s)) over (partition by window_id)
            as peak_s
    from accumulated
)

select
    window_id,
    bin_start_s,
    actual,
    counterfactual,
    counterfactual_lower,
    counterfactual_upper,
    excess as net_impact,
    greatest(excess, 0) as pos_impact,
    if(bin_start_s <= peak_s, excess, 0) as cum_impact,
    if(actual > counterfactual_upper, excess, 0) as upper_impact
from peaked
