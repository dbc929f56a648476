with keyed as (
    select
        *,
        sum(last_airing_number - first_airing_number + 1)
            over (partition by brand order by response_uid) as pairs_so_far
    from {{ ref('int_response_candidates') }}
    where key_status = 'on_air' and grain_s < 3600
),

windows as (
    select * from {{ ref('int_response_windows') }}
),

-- Each pair is compared on every demographic, so many of those leave room for fewer pairs.
room as (
    select least(200000, greatest(20000, 8000000 / (count(position) + 1))) as most_pairs
    from {{ ref('demographics') }}
),

-- Ids are hashes, so this is a random sample, and far more than eight coefficients need.
spread as (
    select
        *,
        unnest(range(first_airing_number, last_airing_number + 1)) as airing_number
    from keyed
    where pairs_so_far <= (select room.most_pairs from room)
),

pairs as (
    select
        spread.response_number,
        airing_number,
        spread.brand,
        spread.customer_row,
        windows.station,
        windows.audience,
        windows.long_form_s > 0 as is_long_form,
        spread.latest_s - windows.aired_s as lag_s,
        case
            when windows.market is null then 'national'
            when spread.market is null then 'unknown'
            when windows.market = spread.market then 'match'
            else 'mismatch'
        end as geography,
        {{ is_held_out('spread') }} as is_held_out,
        coalesce(windows.match_key = spread.match_key, false) as is_cause
    from spread
    inner join windows using (airing_number)
    where spread.latest_s < windows.closes_s
)

-- With two airings of its key open, a response may be a drag order, and the key gives no answer.
select * from pairs
qualify count_if(is_cause) over (partition by response_number) = 1
