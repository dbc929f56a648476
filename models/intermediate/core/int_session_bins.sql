with sessions as (
    select * from {{ ref('stg_sessions') }}
),

grids as (
    select * from {{ ref('int_brand_grids') }}
),

settings as (
    select * from {{ ref('settings') }}
),

bins as (
    select
        sessions.brand,
        sessions.market,
        sessions.channel,
        sessions.started_s // grids.bin_s * grids.bin_s as bin_start_s,
        case
            when min(sessions.sessions) >= 0 then {{ exact_sum('sessions.sessions') }}
        end as sessions
    from sessions
    inner join grids on sessions.brand = grids.brand
    group by all
)

select
    bins.brand,
    bins.market,
    bins.channel,
    coalesce(list_contains(settings.control_channels, lower(bins.channel)), false) as is_control,
    bins.bin_start_s,
    bins.sessions
from bins
cross join settings
