with breaks as (
    select * from {{ ref('int_breaks') }}
),

converted as (
    select * from {{ ref('int_converted_minutes') }}
    where not is_check
),

-- Sorted here, while there are sixty times fewer rows.
minutes as (
    select
        breaks.break_id,
        breaks.station,
        breaks.logged_start_s,
        if(breaks.is_measured, 'ok', 'no_viewing') as status,
        coalesce(converted.second_s, range(breaks.start_s, breaks.end_s)) as second_s,
        converted.audience,
        converted.audience_lower,
        converted.audience_upper,
        converted.minute_audience
    from breaks
    left join converted using (break_number)
    order by break_number, converted.minute_s
),

seconds as (
    select
        * exclude (second_s, audience, audience_lower, audience_upper),
        {{ unnest_seconds() }}
    from minutes
)

select
    break_id,
    (second_s - logged_start_s)::integer as second_offset,
    station,
    to_timestamp(second_s) as second_at,
    status,
    audience,
    audience_lower,
    audience_upper,
    minute_audience
from seconds
