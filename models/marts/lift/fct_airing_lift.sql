with airings as (
    select * from {{ ref('dim_airings') }}
),

lifts as (
    select * from {{ ref('int_airing_lift') }}
),

impact as (
    select * from {{ ref('int_airing_impact') }}
)

select
    airing_id,
    airings.spot_id,
    airings.brand,
    airings.aired_at,
    airings.station,
    airings.counted_cost as cost,
    impact.ad_group_id,
    lifts.status,
    lifts.lift,
    lifts.lift_lower,
    lifts.lift_upper,
    lifts.measured_on,
    impact.impact_status,
    impact.split_method,
    impact.net_impact,
    impact.pos_impact,
    impact.cum_impact,
    impact.upper_impact
from airings
inner join lifts using (airing_id)
inner join impact using (airing_id)
order by airings.brand, airings.aired_at, airing_id
