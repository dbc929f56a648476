select
    brand,
    responded_on,
    market,
    channel,
    count(*) as responses,
    {{ exact_sum('tv_probability') }} as tv_responses,
    {{ exact_sum('background_probability') }} as background_responses,
    {{ exact_sum('unknown_source_probability') }} as unknown_source_responses,
    {{ exact_sum('revenue') }} as revenue,
    {{ exact_sum('revenue * tv_probability') }} as tv_revenue
from {{ ref('fct_response_attribution') }}
group by all
order by brand, responded_on, market, channel
