with outcomes as (
    select * from {{ ref('stg_market_outcomes') }}
),

responses as (
    select * from {{ ref('stg_responses') }}
),

settings as (
    select * from {{ ref('settings') }}
),

given as (
    select
        brand,
        market,
        date,
        'market_outcomes' as outcome_source,
        -- Wider than exact_sum, for a market's sales in a currency with small units.
        sum(value::decimal(30, 8))::double as value,
        null::double as revenue
    from outcomes
    group by all
),

counted as (
    select
        responses.brand,
        responses.market,
        timezone(settings.timezone, responses.responded_at)::date as date,
        'responses' as outcome_source,
        count(*)::double as value,
        {{ exact_sum('responses.revenue') }} as revenue
    from responses
    cross join settings
    where responses.brand not in (select given.brand from given)
    group by all
)

select * from given
union all
select * from counted
