with fits as (
    select * from {{ ref('geo_fits') }}
),

treated_markets as (
    select * from {{ ref('fct_geo_test_markets') }}
    where role = 'treated'
),

daily_responses as (
    select * from {{ ref('fct_daily_responses') }}
    where market is not null
),

attributed as (
    select
        brand,
        treated_markets.test,
        daily_responses.responded_on as date,
        sum(daily_responses.responses) as responses,
        {{ exact_sum('daily_responses.tv_responses') }} as tv_responses
    from treated_markets
    inner join daily_responses using (brand, market)
    group by all
),

-- Outside this span, no row means that nothing was recorded, not that nobody responded.
spans as (
    select
        brand,
        min(responded_on) as first_on,
        max(responded_on) as last_on
    from daily_responses
    group by all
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
        series.untreated_total / baselines.untreated as untreated_index,
        case when series.date between spans.first_on and spans.last_on then 0 end as if_no_row
    from series
    inner join baselines using (brand, test)
    left join spans using (brand)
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
    list_avg(list(untreated_index) over last_week) as untreated_index_7d,
    coalesce(responses, if_no_row)::bigint as responses,
    coalesce(tv_responses, if_no_row) as tv_responses
from indexed
left join attributed using (brand, test, date)
window
    last_week as (
        partition by brand, test
        order by date range between interval 6 day preceding and current row
    )
order by brand, test, date
