with dimensions as (
    select * from {{ ref('int_airing_dimensions') }}
),

airings as (
    select * from {{ ref('dim_airings') }}
),

lifts as (
    select * from {{ ref('int_airing_lift') }}
),

bounds as (
    select
        brand,
        unnest(totals, recursive := true)
    from {{ ref('lift_fits') }}
),

paired as (
    select
        airing_id,
        airings.counted_cost as cost,
        lifts.lift,
        if(lifts.lift is not null, airings.counted_cost, null) as costed_cost,
        if(airings.counted_cost is not null, lifts.lift, null) as costed_lift
    from airings
    inner join lifts using (airing_id)
),

sums as (
    select
        dimensions.brand,
        dimensions.dimension,
        dimensions.value,
        count(*) as airing_count,
        count(paired.lift) as measured_count,
        count(paired.costed_lift) as costed_count,
        {{ exact_sum('paired.cost') }} as cost,
        {{ exact_sum('paired.lift') }} as lift,
        {{ exact_sum('paired.costed_cost') }} as costed_cost,
        {{ exact_sum('paired.costed_lift') }} as costed_lift
    from dimensions
    inner join paired using (airing_id)
    group by all
)

select
    sums.*,
    bounds.* exclude (brand, dimension, value)
from sums
left join bounds using (brand, dimension, value)
