select distinct
    pod,
    station,
    pod_program as program,
    pod_type as break_type,
    pod_start_s as start_s,
    pod_end_s as end_s
from {{ ref('int_breaks') }}
