with spots as (
    select * from {{ ref('stg_spots') }}
),

settings as (
    select * from {{ ref('settings') }}
),

dayparts as (
    select * from {{ ref('dayparts') }}
),

-- Costs in two currencies cannot be added, so each brand counts those in its commonest.
currencies as (
    select
        brand,
        currency,
        count(*) over (partition by brand) > 1 as is_mixed
    from spots
    where currency is not null
    group by brand, currency
    qualify row_number() over (partition by brand order by count(*) desc, currency) = 1
),

localised as (
    select
        spots.*,
        timezone(settings.timezone, spots.aired_at) as local_clock
    from spots
    cross join settings
)

select
    localised.airing_id,
    localised.spot_id,
    localised.brand,
    localised.aired_at,
    localised.station,
    localised.market,
    localised.duration_s,
    localised.cost,
    localised.currency,
    case
        when currencies.is_mixed is not true or localised.cost = 0 then localised.cost
        when localised.currency = currencies.currency then localised.cost
    end as counted_cost,
    localised.impressions,
    localised.grp,
    localised.program,
    localised.creative,
    localised.tracking_key,
    localised.attributes,
    localised.time_precision_s::integer as time_precision_s,
    localised.local_clock::date as aired_on,
    localised.local_clock::time as local_time,
    dayname(localised.local_clock) as weekday,
    dayparts.daypart,
    localised.source_file,
    localised.source_row::bigint as source_row
from localised
left join currencies on localised.brand = currencies.brand
asof left join dayparts on localised.local_clock::time >= dayparts.local_start
order by localised.brand, localised.aired_at, localised.airing_id
