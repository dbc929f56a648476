with sums as (
    select
        ad_group_id,
        {% for measure in impact_measures() %}
            sum({{ measure }}) as {{ measure }},
        {% endfor %}
        count(*) as airing_count
    from {{ ref('fct_airing_lift') }}
    group by ad_group_id
)

-- The tolerance is rounding: each bin's share is kept to eight decimals.
select ad_group_id
from {{ ref('fct_ad_group_impact') }} as ad_groups
full outer join sums using (ad_group_id)
where
    ad_groups.airing_count is distinct from sums.airing_count
    {% for measure in impact_measures() %}
        or (ad_groups.{{ measure }} is null) != (sums.{{ measure }} is null)
        or abs(ad_groups.{{ measure }} - sums.{{ measure }}) > 1e-5 * sums.airing_count
    {% endfor %}
