-- depends_on: {{ ref('loaded_inputs') }}
with breaks as (
    select
        *,
        {{ epoch_s('starts_at') }} as logged_start_s,
        {{ epoch_s('ends_at') }} as end_s,
        case
            when end_s < logged_start_s then 'backward'
            when end_s = logged_start_s then 'empty'
            when end_s - logged_start_s > 3600 then 'over_an_hour'
        end as fault
    from {{ source('raw', 'breaks') }}
),

compared as (
    select
        *,
        max(end_s) filter (fault is null) over (
            partition by station
            order by
                logged_start_s asc, end_s desc, break_id asc, program asc, break_type asc,
                source_file asc, source_row asc
            rows between unbounded preceding and 1 preceding
        ) as covered_until_s
    from breaks
)

select
    break_id as logged_id,
    station,
    program,
    coalesce(break_type, 'unknown') as break_type,
    logged_start_s,
    greatest(logged_start_s, covered_until_s) as start_s,
    end_s,
    covered_until_s,
    coalesce(fault, case when logged_start_s < covered_until_s then 'overlap' end) as problem,
    fault is null and coalesce(end_s > covered_until_s, true) as is_counted,
    source_file,
    source_row
from compared
