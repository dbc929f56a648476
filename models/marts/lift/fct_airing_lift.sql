with airings as (
    select * from {{ ref('dim_airings') }}
),

impact as (
    select * from {{ ref('int_airing_impact') }}
),

ad_groups as (
    select * from {{ ref('fct_ad_group_impact') }}
)

-- Each airing takes the whole width of its group's interval, since the split is uncertain too.
select
    airing_id,
    airings.spot_id,
    airings.brand,
    airings.aired_at,
    airings.station,
    airings.cost,
    ad_group_id,
    impact.impact_status as status,
    impact.net_impact as lift,
    impact.net_impact - (ad_groups.net_impact - ad_groups.net_impact_lower) as lift_lower,
    impact.net_impact + (ad_groups.net_impact_upper - ad_groups.net_impact) as lift_upper,
    impact.impact_status,
    impact.split_method,
    impact.net_impact,
    impact.pos_impact,
    impact.cum_impact,
    impact.upper_impact
from airings
inner join impact using (airing_id)
inner join ad_groups using (ad_group_id)
order by airings.brand, airings.aired_at, airing_id
