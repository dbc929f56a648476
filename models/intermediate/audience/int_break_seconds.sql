{{ config(materialized='view') }}

with conversions as (
    select * from {{ ref('break_conversions') }}
),

breaks as (
    select * from {{ ref('int_breaks') }}
),

minutes as (
    select * from {{ ref('int_break_minutes') }}
    where is_in_break
),

seconds as (
    select
        conversions.panel_break,
        unnest(range(breaks.start_s, breaks.end_s)) as second_s,
        unnest(conversions.audience) as audience,
        unnest(conversions.audience_lower) as audience_lower,
        unnest(conversions.audience_upper) as audience_upper
    from conversions
    inner join breaks on conversions.panel_break // 2 = breaks.break_number
)

select
    seconds.*,
    minutes.break_number,
    minutes.is_check,
    minutes.minute_audience,
    minutes.opening_viewers,
    minutes.opening_audience + (seconds.second_s - minutes.minute_s) / 60
    * (minutes.closing_audience - minutes.opening_audience) as straight_line_audience
from seconds
inner join minutes
    on
        seconds.panel_break = minutes.panel_break
        and {{ minute_of('seconds.second_s') }} = minutes.minute_s
