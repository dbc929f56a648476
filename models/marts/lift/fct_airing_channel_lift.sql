with channels as (
    select
        brand,
        unnest(channels, recursive := true)
    from {{ ref('lift_fits') }}
)

select
    airing_id,
    brand,
    channel,
    lift
from channels
order by brand, airing_id, channel
