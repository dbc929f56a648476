with minutes as (
    select
        panel_break,
        break_number,
        is_check,
        arg_min(opening_viewers, minute_s) as viewer_count,
        arg_min(opening_audience, minute_s) as opening_audience,
        max(missed) as missed,
        max(missed_lower) as missed_lower,
        max(missed_upper) as missed_upper,
        sum(list_sum(audience) order by minute_s) / sum(len(audience)) as mean_audience
    from {{ ref('int_converted_minutes') }}
    group by all
),

newcomers as (
    select
        panel_break,
        list_sum(list_sort(list(weight))) as weight
    from {{ ref('int_break_switchers') }}
    where is_newcomer
    group by panel_break
)

select
    panel_break,
    minutes.break_number,
    minutes.is_check,
    minutes.viewer_count,
    minutes.opening_audience + coalesce(newcomers.weight, 0) as minute_reach,
    greatest(minute_reach - minutes.missed, 0) as reach,
    greatest(minute_reach - minutes.missed_upper, 0) as reach_lower,
    greatest(minute_reach - minutes.missed_lower, 0) as reach_upper,
    minutes.mean_audience
from minutes
left join newcomers using (panel_break)
