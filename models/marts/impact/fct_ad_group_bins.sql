with ad_groups as (
    select * from {{ ref('fct_ad_group_impact') }}
),

bins as (
    select * from {{ ref('int_impact_bins') }}
)

select
    ad_groups.ad_group_id,
    ad_groups.brand,
    to_timestamp(bins.bin_start_s) as bin_starts_at,
    bins.actual,
    bins.counterfactual,
    bins.counterfactual_lower,
    bins.counterfactual_upper
from bins
inner join ad_groups on bins.window_id = ad_groups.ad_group_id
order by ad_groups.brand, bins.bin_start_s
