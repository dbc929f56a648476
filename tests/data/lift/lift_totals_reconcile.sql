-- Each dimension, like the channels, adds up to the airings and their lift.
with airings as (
    select
        logged.brand,
        count(*) as airing_count,
        coalesce(sum(lifts.lift), 0) as lift
    from {{ ref('int_lift_airings') }} as logged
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
    or parts.airing_count != airings.airing_count
    or abs(coalesce(parts.lift, 0) - airings.lift) > 1e-6 * (airings.lift + airings.airing_count)
