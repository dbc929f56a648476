with clocks as (
    select
        brand,
        unnest(clocks, recursive := true)
    from {{ ref('lift_fits') }}
)

select
    brand,
    station,
    clock_error_s,
    clock_error_sd_s
from clocks
order by brand, station
