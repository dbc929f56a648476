-- depends_on: {{ ref('loaded_inputs') }}
select
    brand,
    test,
    market,
    role,
    starts_on,
    ends_on,
    cost,
    source_file,
    source_row
from {{ source('raw', 'geo_tests') }}
