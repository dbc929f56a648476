with breaks as (
    select * from {{ ref('int_breaks') }}
),

seconds as (
    select * from {{ ref('int_break_seconds') }}
    where not is_check
    union all by name
    select
        break_number,
        unnest(range(start_s, end_s)) as second_s
    from breaks
    where not is_measured
)

select
    breaks.break_id,
    (seconds.second_s - breaks.logged_start_s)::integer as second_offset,
    breaks.station,
    to_timestamp(seconds.second_s) as second_at,
    if(breaks.is_measured, 'ok', 'no_viewing') as status,
    seconds.audience,
    seconds.audience_lower,
    seconds.audience_upper,
    seconds.minute_audience
from seconds
inner join breaks using (break_number)
order by break_number, seconds.second_s
