select
    brand,
    unnest(airings, recursive := true)
from {{ ref('lift_fits') }}
