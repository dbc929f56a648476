with listed as (
    select
        brand,
        test,
        market,
        role,
        min(starts_on) as starts_on,
        max(ends_on) as ends_on,
        {{ exact_sum('cost') }} as cost
    from {{ ref('stg_geo_tests') }}
    group by all
),

considered as (
    select
        brand,
        test,
        unnest(markets, recursive := true)
    from {{ ref('geo_fits') }}
)

select
    brand,
    test,
    market,
    coalesce(listed.role, 'control') as role,
    coalesce(considered.status, 'ok') as status,
    listed.starts_on,
    listed.ends_on,
    listed.cost,
    considered.weight,
    considered.filled_days
from listed
full join considered using (brand, test, market)
order by brand asc, test asc, role desc, market asc
