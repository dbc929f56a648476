with airings as (
    select * from {{ ref('dim_airings') }}
),

audiences as (
    select * from {{ ref('int_airing_audience') }}
),

settings as (
    select * from {{ ref('settings') }}
),

-- People order throughout an infomercial, so its window runs on from its end, not its start.
timed as (
    select
        airings.*,
        audiences.audience,
        floor(epoch(airings.aired_at))::bigint as aired_s,
        case
            when airings.duration_s >= 300 then ceil(least(airings.duration_s, 14400) / 60) * 60
            else 0
        end::bigint as long_form_s,
        upper(airings.tracking_key) as match_key
    from airings
    left join audiences using (airing_id)
),

windows as (
    select
        timed.*,
        timed.aired_s + settings.min_response_lag_s as opens_s,
        timed.aired_s + timed.long_form_s + settings.max_response_lag_s as closes_s
    from timed
    cross join settings
)

select
    row_number() over (order by brand, aired_s, airing_id)::integer as airing_number,
    airing_id,
    brand,
    station,
    market,
    daypart,
    creative,
    program,
    duration_s,
    counted_cost as cost,
    audience,
    grp,
    match_key,
    aired_s,
    long_form_s,
    opens_s,
    closes_s,
    max(closes_s) over (partition by brand order by aired_s, airing_id) as brand_closes_s,
    max(closes_s) over same_key as key_closes_s,
    -- No other airing of the key is open at any moment of a lone spot's window.
    match_key is not null
    and coalesce(max(closes_s) over earlier_of_key <= opens_s, true)
    and coalesce(lead(opens_s) over same_key >= closes_s, true) as is_lone
from windows
window
    same_key as (partition by brand, match_key order by aired_s, airing_id),
    earlier_of_key as (
        partition by brand, match_key order by aired_s, airing_id
        rows between unbounded preceding and 1 preceding
    )
