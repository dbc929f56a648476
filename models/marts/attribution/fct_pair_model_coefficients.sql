select
    brand,
    unnest(coefficients, recursive := true)
from {{ ref('pair_models') }}
order by all
