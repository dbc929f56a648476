with outages as (
    select * from {{ ref('int_outages') }}
),

bins as (
    select * from {{ ref('int_session_bins') }}
),

grids as (
    select * from {{ ref('int_brand_grids') }}
),

gaps as (
    select
        *,
        'outage' as cause
    from outages
    union all by name
    select distinct
        brand,
        bins.channel,
        bins.bin_start_s as starts_s,
        bins.bin_start_s + grids.bin_s as ends_s,
        'negative_count' as cause
    from bins
    inner join grids using (brand)
    where bins.sessions is null
)

select
    brand,
    cause,
    channel,
    to_timestamp(starts_s) as starts_at,
    to_timestamp(ends_s) as ends_at,
    round(expected_sessions) as expected_sessions
from gaps
order by brand, starts_s, channel
