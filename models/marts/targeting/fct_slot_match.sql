select
    brand,
    station,
    slot_type,
    slot,
    {{ match_columns() }},
    row_number() over (
        partition by brand, slot_type
        order by round(match_score, 6) desc, round(disparity, 6) asc, station asc, slot asc
    ) as match_rank,
    sample_size
from {{ ref('station_matches') }}
where slot_type is not null
order by brand, slot_type, match_rank
