with airings as (
    select * from {{ ref('dim_airings') }}
),

matches as (
    select * from {{ ref('fct_station_match') }}
),

-- Lift that also appears at times when nothing aired is no evidence.
lifts as (
    select * from {{ ref('fct_airing_lift') }}
    where brand not in (
        select brand from {{ ref('fct_lift_check') }}
        where placebo_verdict = 'fail'
    )
),

lift_doubts as (
    select
        brand,
        value as station,
        (lift_upper - lift_lower) / 2 as lift_margin
    from {{ ref('fct_lift_summary') }}
    where dimension = 'station'
),

order_doubts as (
    select
        brand,
        value as station,
        tv_responses_sd as orders_sd
    from {{ ref('fct_attribution_summary') }}
    where dimension = 'station'
),

-- An airing that lacks its cost or its result leaves both sides of the ratio.
bought as (
    select
        airings.brand,
        airings.station,
        count(*) as airing_count,
        {{ exact_sum('airings.counted_cost') }} as cost,
        {% for name, result in [('lift', 'lifts.lift'), ('orders', 'attributed.tv_responses')] -%}
            {{ exact_sum('if(airings.counted_cost is null, null, ' ~ result ~ ')') }} as {{ name }},
            {{ exact_sum('if(' ~ result ~ ' is null, null, airings.counted_cost)') }}
                as {{ name }}_cost,
        {% endfor -%}
        count(coalesce(lifts.lift, attributed.tv_responses)) > 0 as is_measured
    from airings
    left join lifts using (airing_id)
    left join {{ ref('fct_airing_responses') }} as attributed
        on airings.airing_id = attributed.airing_id and attributed.status = 'ok'
    group by all
)

select
    brand,
    station,
    bought.* exclude (brand, station),
    lift_doubts.lift_margin,
    order_doubts.orders_sd,
    matches.match_score,
    matches.match_score_lower,
    matches.match_score_upper,
    matches.match_rank
from bought
full join matches using (brand, station)
left join lift_doubts using (brand, station)
left join order_doubts using (brand, station)
