with impact as (
    select * from {{ ref('int_window_impact') }}
)

select
    brand,
    count(*) as imaginary_ad_count,
    sqrt(sum(squared_error order by window_id) / sum(bin_count)) as rmse,
    sum(absolute_error order by window_id) / sum(bin_count) as mae,
    {% for measure in impact_measures() %}
        {{ exact_sum(measure) }} / count(*) as phantom_{{ measure }},
    {% endfor %}
    avg((actual between total_lower and total_upper)::integer) as interval_coverage
from impact
where is_imaginary and status = 'ok'
group by brand
order by brand
