with breaks as (
    select * from {{ ref('int_breaks') }}
),

reach as (
    select * from {{ ref('int_break_reach') }}
    where not is_check
)

select
    breaks.break_id,
    breaks.station,
    breaks.program,
    breaks.break_type,
    to_timestamp(breaks.logged_start_s) as starts_at,
    to_timestamp(breaks.end_s) as ends_at,
    if(breaks.is_measured, 'ok', 'no_viewing') as status,
    reach.viewer_count,
    reach.mean_audience,
    reach.reach,
    reach.reach_lower,
    reach.reach_upper,
    reach.minute_reach,
    breaks.source_file,
    breaks.source_row::bigint as source_row
from breaks
left join reach using (break_number)
order by break_number
