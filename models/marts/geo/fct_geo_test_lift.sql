with fits as (
    select * from {{ ref('geo_fits') }}
),

treated as (
    select * from {{ ref('fct_geo_test_markets') }}
    where role = 'treated'
),

test_days as (
    select * from {{ ref('fct_geo_test_days') }}
    where period = 'test'
),

market_days as (
    select * from {{ ref('int_market_days') }}
),

plans as (
    select
        brand,
        test,
        min(starts_on) as starts_on,
        max(ends_on) as ends_on,
        count(*) as treated_count,
        -- A lone cost is the whole test's. Costs for only some markets would flatter the return.
        case
            when count(cost) in (1, count(*)) then {{ exact_sum('cost') }}
        end as cost
    from treated
    group by all
),

outcomes as (
    select
        brand,
        test,
        min(market_days.outcome_source) as outcome_source,
        sum(market_days.value) filter (market_days.market is null) as responses_without_market,
        {{ exact_sum('case when treated.market is not null then market_days.revenue end') }}
        / sum(market_days.value) filter (treated.market is not null) as revenue_per_response
    from test_days
    inner join market_days using (brand, date)
    left join treated using (brand, test, market)
    group by all
),

-- Responses for only some of the days cannot be set beside the lift.
attributed as (
    select
        brand,
        test,
        sum(responses)::bigint as responses,
        {{ exact_sum('tv_responses') }} as tv_responses
    from test_days
    group by all
    having count(responses) = count(*)
),

joined as (
    select
        *,
        fits.actual - fits.lift as counterfactual,
        plans.cost * fits.measured_days / (plans.ends_on - plans.starts_on + 1) as measured_cost,
        case outcomes.outcome_source when 'responses' then outcomes.revenue_per_response else 1 end
        / nullif(measured_cost, 0) as return_per_lift
    from fits
    left join plans using (brand, test)
    left join outcomes using (brand, test)
    left join attributed using (brand, test)
)

select
    brand,
    test,
    status,
    starts_on,
    ends_on,
    outcome_source,
    control_method,
    coalesce(treated_count, 0) as treated_count,
    control_count,
    pre_days,
    measured_days,
    actual,
    counterfactual,
    lift,
    lift_lower,
    lift_upper,
    case when counterfactual > 0 then actual / counterfactual end as lift_ratio,
    case
        when lift_lower > 0 then 'increase'
        when lift_upper < 0 then 'decrease'
        when lift is not null then 'inconclusive'
    end as verdict,
    cost,
    measured_cost,
    case when lift > 0 then measured_cost / lift end as cost_per_lift,
    lift * return_per_lift as return_on_spend,
    -- A test that cuts advertising has a negative cost, which swaps the ends.
    least(lift_lower * return_per_lift, lift_upper * return_per_lift) as return_on_spend_lower,
    greatest(lift_lower * return_per_lift, lift_upper * return_per_lift) as return_on_spend_upper,
    coalesce(responses_without_market, 0)::bigint as responses_without_market,
    responses,
    tv_responses
from joined
order by brand, test
