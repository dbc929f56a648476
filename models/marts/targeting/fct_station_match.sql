with matches as (
    select * from {{ ref('station_matches') }}
    where slot_type is null
),

airings as (
    select * from {{ ref('dim_airings') }}
)

select
    brand,
    station,
    {{ match_columns() }},
    row_number() over (
        partition by brand order by round(match_score, 6) desc, round(disparity, 6) asc, station asc
    ) as match_rank,
    method,
    case
        when not is_supplied then 'linked_buyers'
        when sample_size = 0 then 'supplied'
        else 'linked_buyers+supplied'
    end as profile_source,
    nullif(sample_size, 0) as sample_size,
    buyer_count,
    exists(
        select 1 from airings
        where airings.brand = matches.brand and airings.station = matches.station
    ) as is_bought
from matches
order by brand, match_rank
