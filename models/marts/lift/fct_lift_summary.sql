{# `hold` needs the interval to rule out being this many times better or worse than the target. #}
{% set hold_within = 1.5 %}

with totals as (
    select * from {{ ref('int_lift_totals') }}
),

settings as (
    select * from {{ ref('settings') }}
),

priced as (
    select
        *,
        if(costed_lower > 0, costed_cost / costed_lift, null) as cost_per_lift,
        if(costed_lower > 0, costed_cost / costed_upper, null) as cost_per_lift_lower,
        if(costed_lower > 0, costed_cost / costed_lower, null) as cost_per_lift_upper
    from totals
),

brands as (
    select
        brand,
        cost_per_lift
    from priced
    where dimension = 'total'
),

targeted as (
    select
        priced.*,
        settings.target_cost_per_lift is null as is_average,
        coalesce(settings.target_cost_per_lift, brands.cost_per_lift) as target_cost_per_lift
    from priced
    cross join settings
    inner join brands using (brand)
),

-- Sessions bought, over those that the same money buys at the target. This has an upper bound
-- even where lift may be zero, so a station that does nothing can still be told `buy less`.
-- The `repeat` bounds are wider than the `costed` ones by the luck of the airings that were bought.
-- The brand's average is itself uncertain, so against it the `relative` bounds must agree.
compared as (
    select
        *,
        target_cost_per_lift / nullif(costed_cost, 0) as per_session,
        least(repeat_lower * per_session, if(is_average, relative_lower, null)) as worst_return,
        greatest(repeat_upper * per_session, if(is_average, relative_upper, null)) as best_return
    from targeted
)

select
    brand,
    dimension,
    value,
    airing_count,
    measured_count,
    cost,
    lift,
    least(lift_lower, lift) as lift_lower,
    greatest(lift_upper, lift) as lift_upper,
    costed_count / airing_count as costed_share,
    cost_per_lift,
    least(cost_per_lift_lower, cost_per_lift) as cost_per_lift_lower,
    greatest(cost_per_lift_upper, cost_per_lift) as cost_per_lift_upper,
    target_cost_per_lift,
    case
        when target_cost_per_lift is null then 'not enough evidence'
        when worst_return > 1 then 'buy more'
        when best_return < 1 then 'buy less'
        when worst_return > 1 / {{ hold_within }} and best_return < {{ hold_within }} then 'hold'
        else 'not enough evidence'
    end as verdict
from compared
order by brand, dimension, value
