with windows as (
    select * from {{ ref('int_airing_windows') }}
),

airings as (
    select * from {{ ref('dim_airings') }}
),

audiences as (
    select * from {{ ref('int_airing_audience') }}
),

predictions as (
    select * from {{ ref('forest_predictions') }}
),

-- One method serves a whole group, or its weights would not be comparable.
chosen as (
    select
        airing_id,
        audiences.audience,
        airings.counted_cost as cost,
        predictions.* exclude (airing_id),
        case
            when count(*) over ad_group = 1 then 'individual'
            when predictions.net_impact is not null then 'forest'
            when bool_and(coalesce(audiences.audience, 0) > 0) over ad_group then 'audience'
            when bool_and(coalesce(airings.counted_cost, 0) > 0) over ad_group then 'cost'
            else 'equal'
        end as split_method
    from windows
    inner join airings using (airing_id)
    left join audiences using (airing_id)
    left join predictions using (airing_id)
    window ad_group as (partition by windows.ad_group_id)
)

select
    airing_id,
    split_method,
    {% for measure in impact_measures() %}
        case split_method
            when 'forest' then greatest({{ measure }}, 0.01)
            when 'audience' then audience
            when 'cost' then cost
            else 1
        end as {{ measure }}_weight{% if not loop.last %},{% endif %}
    {% endfor %}
from chosen
