with airings as (
    select * from {{ ref('dim_airings') }}
),

windows as (
    select * from {{ ref('int_airing_windows') }}
),

ad_groups as (
    select * from {{ ref('fct_ad_group_impact') }}
),

audiences as (
    select * from {{ ref('int_airing_audience') }}
)

select
    airing_id,
    airings.brand,
    ad_groups.airing_count = 1 as is_individual,
    {% for measure in impact_measures() %}
        ad_groups.{{ measure }},
    {% endfor %}
    airings.station,
    airings.market,
    airings.program,
    airings.creative,
    airings.daypart,
    airings.weekday,
    airings.attributes,
    epoch(airings.local_time) as local_time_s,
    airings.duration_s,
    airings.counted_cost as cost,
    airings.grp,
    audiences.audience
from airings
inner join windows using (airing_id)
inner join ad_groups using (ad_group_id)
left join audiences using (airing_id)
where ad_groups.status = 'ok'
