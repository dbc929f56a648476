with settings as (
    select * from {{ ref('settings') }}
),

responses as (
    select
        staged.* exclude (source_row),
        links.customer_row,
        timezone(settings.timezone, staged.responded_at) as local_clock,
        floor(epoch(staged.responded_at))::bigint as responded_s,
        upper(staged.tracking_key) as match_key
    from {{ ref('stg_responses') }} as staged
    inner join {{ ref('int_response_links') }} as links using (response_uid)
    cross join settings
),

windows as (
    select * from {{ ref('int_response_windows') }}
),

file_grains as (
    select * from {{ ref('int_response_grains') }}
),

-- A response logged at 20:15 may answer an airing at 20:15:40, so lags run to its last second.
timed as (
    select
        responses.* exclude (source_file),
        file_grains.grain_s,
        responses.responded_s + file_grains.grain_s - 1 as latest_s
    from responses
    inner join file_grains
        on
            responses.brand = file_grains.brand
            and responses.channel is not distinct from file_grains.channel
            and responses.source_file = file_grains.source_file
),

last_opened as (
    select
        brand,
        opens_s,
        max(airing_number) as airing_number
    from windows
    group by all
),

first_open as (
    select
        brand,
        brand_closes_s,
        min(airing_number) as airing_number
    from windows
    group by all
),

key_windows as (
    select
        brand,
        match_key,
        opens_s,
        max(key_closes_s) as closes_s,
        max(airing_number) filter (where is_lone) as lone_airing_number
    from windows
    where match_key is not null
    group by all
),

logged_keys as (
    select distinct
        brand,
        match_key,
        true as is_logged
    from key_windows
),

-- These joins sort their rows, so they are given few columns.
moments as (
    select
        response_uid,
        brand,
        match_key,
        latest_s
    from timed
),

-- Airings are numbered in time order, so a response's candidates are one run of numbers.
matched as (
    select
        moments.response_uid,
        row_number() over (
            order by moments.brand, moments.latest_s, moments.response_uid
        )::integer as response_number,
        coalesce(first_open.airing_number, 1) as first_airing_number,
        case
            when first_open.airing_number is null then 0
            else coalesce(last_opened.airing_number, 0)
        end as last_airing_number,
        case
            when moments.match_key is null then 'none'
            when logged_keys.is_logged is null then 'unknown'
            when moments.latest_s < key_windows.closes_s then 'on_air'
            else 'off_air'
        end as key_status,
        case
            when moments.latest_s < key_windows.closes_s then key_windows.lone_airing_number
        end as lone_airing_number
    from moments
    asof left join last_opened
        on moments.brand = last_opened.brand and moments.latest_s >= last_opened.opens_s
    asof left join first_open
        on moments.brand = first_open.brand and moments.latest_s < first_open.brand_closes_s
    asof left join key_windows
        on
            moments.brand = key_windows.brand
            and moments.match_key = key_windows.match_key
            and moments.latest_s >= key_windows.opens_s
    left join logged_keys
        on moments.brand = logged_keys.brand and moments.match_key = logged_keys.match_key
)

select
    matched.*,
    timed.* exclude (response_uid, responded_s)
from timed
inner join matched using (response_uid)
