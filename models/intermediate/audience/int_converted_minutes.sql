{{ config(materialized='view') }}

select
    minutes.* exclude (pattern_weights, pattern_squares),
    conversions.* exclude (panel_break, minute_s),
    range(
        minute_s + minutes.first_instant, minute_s + least(minutes.last_instant, 59) + 1
    ) as second_s
from {{ ref('int_break_minutes') }} as minutes
inner join {{ ref('break_conversions') }} as conversions using (panel_break, minute_s)
where minutes.is_in_break
