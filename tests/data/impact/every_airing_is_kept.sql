with logged as (
    select
        brand,
        count(*) as airing_count,
        {{ exact_sum('cost') }} as cost
    from {{ source('raw', 'spots') }}
    where exists (select 1 from {{ ref('int_brand_grids') }})
    group by brand
),

published as (
    select
        lifts.brand,
        count(*) as airing_count,
        {{ exact_sum('if(airings.counted_cost is null, airings.cost, lifts.cost)') }} as cost
    from {{ ref('fct_airing_lift') }} as lifts
    left join {{ ref('dim_airings') }} as airings using (airing_id)
    group by lifts.brand
)

select brand
from logged
full outer join published using (brand)
where
    logged.airing_count is distinct from published.airing_count
    or logged.cost is distinct from published.cost
