with ad_groups as (
    select * from {{ ref('int_ad_groups') }}
),

impact as (
    select * from {{ ref('int_window_impact') }}
)

select
    ad_groups.ad_group_id,
    ad_groups.brand,
    ad_groups.airing_count,
    to_timestamp(ad_groups.starts_s) as starts_at,
    to_timestamp(ad_groups.ends_s) as ends_at,
    ad_groups.bin_s,
    coalesce(impact.status, 'no_traffic') as status,
    impact.control_count,
    impact.actual,
    impact.actual - impact.net_impact as counterfactual,
    impact.net_impact,
    impact.actual - impact.total_upper as net_impact_lower,
    impact.actual - impact.total_lower as net_impact_upper,
    impact.pos_impact,
    impact.cum_impact,
    impact.upper_impact
from ad_groups
left join impact on ad_groups.ad_group_id = impact.window_id
order by ad_groups.brand, ad_groups.starts_s
