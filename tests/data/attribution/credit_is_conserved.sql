-- No response is lost, and its credit reaches the airings and their totals whole.
with counted as (
    select
        brand,
        'responses' as measure,
        count(*)::double as amount
    from {{ ref('stg_responses') }}
    where exists (select 1 from {{ ref('dim_airings') }})
    group by brand
    union all
    select
        brand,
        unnest(['responses', 'credit', 'tv']) as measure,
        unnest([-count(*), -count(tv_probability), -sum(tv_probability)]) as amount
    from {{ ref('fct_response_attribution') }}
    group by brand
    union all
    select
        brand,
        'credit' as measure,
        sum(credit) as amount
    from {{ ref('fct_response_credits') }}
    group by brand
    union all
    select
        brand,
        unnest(['tv', 'summary']) as measure,
        unnest([sum(tv_responses), -4 * sum(tv_responses)]) as amount
    from {{ ref('fct_airing_responses') }}
    group by brand
    union all
    select
        brand,
        'summary' as measure,
        sum(tv_responses) as amount
    from {{ ref('fct_attribution_summary') }}
    group by brand
)

select
    brand,
    measure,
    sum(amount) as discrepancy
from counted
group by all
having abs(sum(amount)) > 0.01
