-- depends_on: {{ ref('loaded_inputs') }}
select
    brand,
    market,
    date,
    value
from {{ source('raw', 'market_outcomes') }}
