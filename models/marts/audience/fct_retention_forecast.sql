select
    station,
    program,
    break_type,
    position,
    break_count,
    retention,
    retention_lower,
    retention_upper
from {{ ref('retention_forecasts') }}
order by
    station asc nulls first, program asc nulls first, break_type asc, position < 0 asc, position asc
