-- Every airing has a row, and each dimension, like the channels, adds up to the airings' lift.
with airings as (
    select
        dim_airings.brand,
        count(*) as airing_count,
        count(lifts.airing_id) as row_count,
        coalesce(sum(lifts.lift), 0) as lift
    from {{ ref('dim_airings') }} as dim_airings
    left join {{ ref('fct_airing_lift') }} as lifts using (airing_id)
    group by all
),

parts as (
    select
        brand,
        dimension,
        sum(airing_count) as airing_count,
        sum(lift) as lift
    from {{ ref('fct_lift_summary') }}
    group by all
    union all
    select
        brand,
        'channels' as dimension,
        null as airing_count,
        sum(lift) as lift
    from {{ ref('fct_airing_channel_lift') }}
    group by all
)

select
    brand,
    parts.dimension
from airings
left join parts using (brand)
where
    parts.dimension is null
    or airings.row_count != airings.airing_count
    or parts.airing_count != airings.airing_count
    or abs(coalesce(parts.lift, 0) - airings.lift) > 1e-6 * (airings.lift + airings.airing_count)
