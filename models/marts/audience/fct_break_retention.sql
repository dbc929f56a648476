select
    station,
    break_type,
    position,
    count(*) as break_count,
    sum(audience order by pod) / count(*) as audience,
    sum(audience order by pod) / sum(program_audience order by pod) as retention,
    sum(minute_audience order by pod) / sum(program_audience order by pod) as minute_retention
from {{ ref('int_pod_positions') }}
group by grouping sets ((break_type, position), (station, break_type, position))
order by station asc nulls first, break_type asc, position < 0 asc, position asc
