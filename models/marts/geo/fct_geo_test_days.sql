with fits as (
    select * from {{ ref('geo_fits') }}
),

series as (
    select
        brand,
        test,
        generate_subscripts(days, 1) - pre_days as day_number,
        unnest(days, recursive := true)
    from fits
),

-- The paper's baseline: the three weeks before the test.
baselines as (
    select
        brand,
        test,
        nullif(list_avg(list(actual order by date)), 0) as treated,
        nullif(list_avg(list(control_total order by date)), 0) as controls,
        nullif(list_avg(list(untreated_total order by date)), 0) as untreated
    from series
    where day_number between -20 and 0
    group by all
),

indexed as (
    select
        series.*,
        case when series.day_number > 0 then series.actual - series.counterfactual end as lift,
        series.actual / baselines.treated as treated_index,
        series.counterfactual / baselines.treated as counterfactual_index,
        series.control_total / baselines.controls as control_index,
        series.untreated_total / baselines.untreated as untreated_index
    from series
    inner join baselines using (brand, test)
)

select
    brand,
    test,
    date,
    case when day_number > 0 then 'test' else 'pre' end as period,
    actual,
    counterfactual,
    lift,
    list_sum(list(lift) over (partition by brand, test order by date)) as cumulative_lift,
    treated_index,
    counterfactual_index,
    control_index,
    untreated_index,
    list_avg(list(treated_index) over last_week) as treated_index_7d,
    list_avg(list(control_index) over last_week) as control_index_7d,
    list_avg(list(untreated_index) over last_week) as untreated_index_7d
from indexed
window
    last_week as (
        partition by brand, test
        order by date range between interval 6 day preceding and current row
    )
order by brand, test, date
