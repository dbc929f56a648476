with sessions as (
    select * from {{ ref('stg_sessions') }}
),

grids as (
    select * from {{ ref('int_brand_grids') }}
),

settings as (
    select * from {{ ref('settings') }}
),

days as (
    select
        sessions.brand,
        grids.bin_s,
        sessions.started_s // grids.bin_s * grids.bin_s // 86400 as utc_day,
        {{ digest('sessions.market, sessions.channel, sessions.started_s, sessions.sessions') }}
            as rows_digest
    from sessions
    inner join grids on sessions.brand = grids.brand
    group by all
)

select
    days.brand,
    days.utc_day,
    hash(settings.recipe, days.brand, days.bin_s, days.utc_day, days.rows_digest) as reuse_key
from days
cross join settings
