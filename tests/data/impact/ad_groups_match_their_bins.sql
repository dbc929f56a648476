with sums as (
    select
        ad_group_id,
        sum(actual - counterfactual) as net_impact
    from {{ ref('fct_ad_group_bins') }}
    group by ad_group_id
)

select ad_group_id
from {{ ref('fct_ad_group_impact') }} as ad_groups
full outer join sums using (ad_group_id)
where
    (ad_groups.net_impact is null) != (sums.net_impact is null)
    or abs(ad_groups.net_impact - sums.net_impact) > 1e-3
