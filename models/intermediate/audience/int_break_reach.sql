with minutes as (
    select * from {{ ref('int_break_minutes') }}
    where is_first
),

newcomers as (
    select
        panel_break,
        list_sum(list_sort(list(weight))) as weight
    from {{ ref('int_break_switchers') }}
    where is_newcomer
    group by panel_break
),

conversions as (
    select * from {{ ref('break_conversions') }}
)

select
    panel_break,
    minutes.break_number,
    minutes.is_check,
    minutes.opening_viewers as viewer_count,
    minutes.opening_audience + coalesce(newcomers.weight, 0) as minute_reach,
    greatest(minute_reach - conversions.missed, 0) as reach,
    greatest(minute_reach - conversions.missed_upper, 0) as reach_lower,
    greatest(minute_reach - conversions.missed_lower, 0) as reach_upper,
    list_avg(conversions.audience) as mean_audience
from minutes
inner join conversions using (panel_break)
left join newcomers using (panel_break)
