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
        brand,
        count(*) as airing_count,
        {{ exact_sum('cost') }} as cost
    from {{ ref('fct_airing_lift') }}
    group by brand
)

select brand
from logged
full outer join published using (brand)
where
    logged.airing_count is distinct from published.airing_count
    or logged.cost is distinct from published.cost
