with airings as (
    select * from {{ ref('dim_airings') }}
),

audiences as (
    select * from {{ ref('int_airing_audience') }}
)

select
    airing_id,
    airings.brand,
    epoch(airings.aired_at) as aired_at_s,
    airings.time_precision_s,
    lower(airings.market) as market,
    audiences.audience::double as audience,
    airings.grp,
    airings.counted_cost as cost,
    airings.duration_s,
    airings.source_file
from airings
left join audiences using (airing_id)
-- With no `sessions` input at all, the lift marts are empty.
where exists (select 1 from {{ ref('int_brand_grids') }})
