{% set most_tests = 10 %}
{# A test is cheap, so it needs only this share of the margin: about 90% sure at the usual level. #}
{% set test_margin_share = 0.65 %}
{# An audience under about 5% better than average is not worth a test, however sure that is. #}
{% set least_test_score = 0.05 %}

with evidence as (
    select * from {{ ref('int_buy_evidence') }}
),

costs as (
    select * from {{ ref('station_costs') }}
),

joined as (
    select
        *,
        airing_count is not null as is_bought,
        match_score - match_score_lower as margin,
        not is_bought
        and match_score > greatest({{ test_margin_share }} * margin, {{ least_test_score }})
            as is_promising
    from evidence
    left join costs using (brand, station)
),

advised as (
    select
        *,
        case
            when cost_per_response_upper < brand_cost_per_response then 'buy more'
            when cost_per_response_lower > brand_cost_per_response then 'buy less'
            when cost_per_response is not null then 'hold'
            when is_bought then 'not enough evidence'
            when
                is_promising
                and row_number() over (partition by brand, is_promising order by match_rank)
                <= {{ most_tests }}
                then 'test'
            else 'skip'
        end as recommendation
    from joined
)

select
    brand,
    station,
    row_number() over (
        partition by brand
        order by
            list_position(
                ['buy more', 'test', 'hold', 'not enough evidence', 'buy less', 'skip'],
                recommendation
            ),
            cost_per_response, match_rank, station
    ) as buy_rank,
    recommendation,
    case
        when cost_per_response is not null then 'ok'
        when not is_bought then 'untried'
        when not is_measured then 'not_measured'
        when coalesce(greatest(orders_cost, lift_cost), 0) <= 0 then 'no_cost'
        else 'too_few_responses'
    end as status,
    coalesce(nullif(concat_ws(
        '+',
        if(response_type = 'order', 'orders', null),
        if(uses_lift, 'lift', null),
        if(match_score is not null, 'match', null)
    ), ''), 'none') as evidence,
    is_bought,
    response_type,
    cost_per_response as expected_cost_per_response,
    cost_per_response_lower as expected_cost_per_response_lower,
    cost_per_response_upper as expected_cost_per_response_upper,
    brand_cost_per_response,
    coalesce(airing_count, 0) as airing_count,
    cost,
    orders,
    lift,
    match_score,
    match_score_lower,
    match_score_upper,
    match_rank
from advised
order by brand, buy_rank
