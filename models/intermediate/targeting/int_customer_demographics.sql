-- The columns are the user's, so their SQL comes from `demographics`. That table is not there
-- yet when the project is compiled before its first build.
{% set query %}
    select z_sql from {{ ref('demographics') }} where position is not null order by position
{% endset %}
{% set is_listed = execute is true and load_relation(ref('demographics')) is not none %}
{% set z_scores = run_query(query).columns[0].values() if is_listed else [] %}

with standardised as (
    select
        {% for z_score in z_scores -%}
            {{ z_score }} as z_{{ loop.index0 }},
        {% endfor -%}
        people.customer_row
    from {{ ref('stg_customers') }} as people
    left join {{ ref('stg_areas') }} as areas on people.postal_code = areas.postal_code
)

select
    *,
    [{% for z_score in z_scores %}z_{{ loop.index0 }}, {% endfor %}]::float[] as z
from standardised
