with breaks as (
    select
        truth.*,
        breaks.station,
        reach.reach,
        reach.minute_reach
    from {{ ref('int_break_truth') }} as truth
    inner join {{ ref('int_breaks') }} as breaks using (break_number)
    inner join {{ ref('int_break_reach') }} as reach using (break_number)
    where reach.is_check
),

methods as (
    select
        * exclude (covered_count),
        unnest(['seconds', 'straight_lines', 'minutes']) as method,
        unnest([audience_error, straight_line_audience_error, minute_audience_error]) as error,
        unnest([covered_count, null, null]) as covered_count,
        unnest([reach, null, minute_reach]) - true_reach as reach_error
    from breaks
)

select
    station,
    method,
    count(*) as break_count,
    sum(true_audience_sum order by break_number) / sum(second_count) as true_audience,
    sum(error order by break_number) / sum(second_count) as mad,
    sum(covered_count) / sum(second_count) as coverage,
    avg(reach_error ** 2 order by break_number) as reach_mse,
    avg(abs(reach_error) / true_reach order by break_number) as reach_mape,
    avg(reach_error order by break_number) as reach_mean_error
from methods
group by grouping sets ((method), (station, method))
order by station asc nulls first, method asc
