with sessions as (
    select * from {{ ref('stg_sessions') }}
),

grids as (
    select * from {{ ref('int_brand_grids') }}
),

days as (
    {{ unbuilt(ref('int_session_days')) }}
),

settings as (
    select * from {{ ref('settings') }}
),

placed as (
    select
        sessions.*,
        sessions.started_s // grids.bin_s * grids.bin_s as bin_start_s
    from sessions
    inner join grids on sessions.brand = grids.brand
),

bins as (
    select
        days.reuse_key,
        placed.brand,
        placed.market,
        placed.channel,
        placed.bin_start_s,
        case when min(placed.sessions) >= 0 then {{ exact_sum('placed.sessions') }} end as sessions
    from placed
    inner join days on placed.brand = days.brand and placed.bin_start_s // 86400 = days.utc_day
    group by all
)

select
    bins.brand,
    bins.market,
    bins.channel,
    coalesce(list_contains(settings.control_channels, lower(bins.channel)), false) as is_control,
    bins.bin_start_s,
    bins.sessions,
    bins.reuse_key
from bins
cross join settings
