with minutes as (
    select * from {{ ref('int_break_minutes') }}
    where is_in_break
),

viewer_minutes as (
    select * from {{ ref('int_viewer_minutes') }}
    where pattern is not null
),

switchers as (
    select
        minutes.panel_break,
        viewer_minutes.viewer_id,
        arg_min(viewer_minutes.weight, viewer_minutes.minute_s) as weight,
        arg_min(viewer_minutes.pattern, viewer_minutes.minute_s) % 2 = 0 as is_newcomer,
        max(if(minutes.is_first, viewer_minutes.pattern, null)) as first_pattern,
        max(if(minutes.is_last and not minutes.is_first, viewer_minutes.pattern, null))
            as last_pattern,
        bool_or(not minutes.is_first and not minutes.is_last) as is_surely_reached
    from viewer_minutes
    inner join minutes using (is_check, station, minute_s)
    group by minutes.panel_break, viewer_minutes.viewer_id
)

select
    panel_break,
    is_newcomer,
    is_surely_reached,
    if(is_surely_reached, null, first_pattern) as first_pattern,
    if(is_surely_reached, null, last_pattern) as last_pattern,
    sum(weight)::double as weight,
    sum({{ squared('weight') }})::double as square
from switchers
group by all
