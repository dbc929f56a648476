select
    brand,
    unnest(calibration, recursive := true)
from {{ ref('pair_models') }}
order by all
