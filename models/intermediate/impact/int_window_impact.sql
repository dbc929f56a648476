with fits as (
    select * from {{ ref('window_fits') }}
),

bins as (
    select * from {{ ref('int_impact_bins') }}
),

totals as (
    select
        window_id,
        {{ exact_sum('actual') }} as actual,
        {% for measure in impact_measures() %}
            {{ exact_sum(measure) }} as {{ measure }},
        {% endfor %}
        count(*) as bin_count
    from bins
    group by window_id
)

select
    fits.* exclude (bins, controls, reuse_key),
    totals.* exclude (window_id),
    len(fits.controls) as control_count
from fits
left join totals using (window_id)
