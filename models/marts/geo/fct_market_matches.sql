select
    brand,
    market,
    match_rank,
    matched_market,
    case when brand is null then 'demographics' else 'outcomes' end as basis,
    distance
from {{ ref('market_matches') }}
order by brand, market, match_rank
