with responses as (
    select * from {{ ref('int_response_candidates') }}
),

fits as (
    select * from {{ ref('response_fits') }}
    where kind = 'response'
),

windows as (
    select * from {{ ref('int_response_windows') }}
),

airings as (
    select * from {{ ref('dim_airings') }}
),

known_markets as (
    select market from airings
    union
    select market from {{ source('raw', 'markets') }}
),

-- A brand with no airing has no fit, and all its responses are background.
shared as (
    select
        responses.*,
        fits.airing_number,
        fits.best_credit,
        fits.unknown_source,
        fits.is_key_ignored,
        case
            when responses.grain_s >= 3600 then 'times_too_coarse'
            when fits.tv is null then 'no_airings'
            else 'ok'
        end as status,
        if(status = 'no_airings', 0, fits.tv) as tv,
        if(status = 'no_airings', 0, fits.unknown) as unknown
    from responses
    left join fits on responses.response_number = fits.response_number
    where exists (select 1 from airings)
),

judged as (
    select
        *,
        if(tv + unknown > 1 - 1e-12, 0, 1 - tv - unknown) as background,
        case
            when best_credit > greatest(background, unknown) then 'spot'
            when unknown > background then 'unknown_source'
            when background is not null then 'background'
        end as source_type
    from shared
)

select
    judged.response_uid,
    coalesce(judged.response_id, judged.response_uid) as response_id,
    judged.brand,
    judged.responded_at,
    judged.local_clock::date as responded_on,
    judged.channel,
    judged.market,
    judged.revenue,
    judged.status,
    judged.source_type,
    if(judged.source_type = 'spot', airings.airing_id, null) as airing_id,
    if(judged.source_type = 'spot', airings.spot_id, null) as spot_id,
    if(judged.source_type = 'spot', airings.station, null) as station,
    judged.brand || ' ' || (judged.unknown_source + 1) as unknown_source_id,
    judged.tv as tv_probability,
    judged.background as background_probability,
    judged.unknown as unknown_source_probability,
    greatest(judged.best_credit, judged.background, judged.unknown) as cause_probability,
    if(judged.is_key_ignored, 'leaked', judged.key_status) as key_status,
    case
        when judged.market is null then 'none'
        when known_markets.market is null then 'unknown'
        else 'known'
    end as market_status,
    case
        when judged.customer_id is null then 'none'
        when judged.customer_row is null then 'unknown'
        else 'known'
    end as customer_status
from judged
left join windows on judged.airing_number = windows.airing_number
left join airings on windows.airing_id = airings.airing_id
left join known_markets on judged.market = known_markets.market
order by judged.response_number
