with airings as (
    select * from {{ ref('fct_airing_responses') }}
),

windows as (
    select * from {{ ref('int_response_windows') }}
),

brands as (
    select
        brand,
        count(tv_probability) as responses
    from {{ ref('fct_response_attribution') }}
    group by brand
),

labelled as (
    select
        airings.*,
        windows.airing_number,
        airings.status = 'ok' and airings.cost is not null as is_costed,
        unnest(['total', 'station', 'daypart', 'creative']) as dimension,
        unnest(['total', airings.station, airings.daypart, airings.creative]) as value
    from airings
    inner join windows using (airing_id)
),

-- A fit names each group by its first airing.
fits as (
    select * from {{ ref('response_fits') }}
    where kind = 'group'
),

sums as (
    select
        brand,
        dimension,
        value,
        min(airing_number) as airing_number,
        if(bool_or(status = 'ok'), 'ok', max(status)) as status,
        count(*) as airing_count,
        count(*) filter (where is_costed) as costed_airing_count,
        {{ exact_sum('if(is_costed, cost, null)') }} as cost,
        {{ exact_sum('if(is_costed, tv_responses, 0)') }}
        / nullif({{ exact_sum('tv_responses') }}, 0) as costed_responses,
        {{ exact_sum('if(is_costed, tv_revenue, 0)') }}
        / nullif({{ exact_sum('tv_revenue') }}, 0) as costed_revenue
    from labelled
    group by brand, dimension, value
),

-- An airing whose cost is unknown leaves both sides of each ratio.
joined as (
    select
        sums.*,
        fits.* exclude (brand, dimension, airing_number),
        sums.cost / nullif(coalesce(sums.costed_responses, 1), 0) as spend,
        coalesce(sums.costed_revenue, 1) / nullif(sums.cost, 0) as per_spend
    from sums
    left join fits
        on
            sums.dimension = fits.dimension
            and sums.airing_number = fits.airing_number
            and sums.status in ('ok', 'partly_covered')
)

select
    brand,
    joined.dimension,
    coalesce(joined.value, '(unknown)') as value,
    joined.status,
    joined.airing_count,
    joined.costed_airing_count,
    joined.cost,
    joined.tv as tv_responses,
    joined.tv_lower as tv_responses_lower,
    joined.tv_upper as tv_responses_upper,
    joined.sd as tv_responses_sd,
    joined.keyed as keyed_responses,
    joined.tv / nullif(brands.responses, 0) as tv_share,
    joined.revenue as tv_revenue,
    joined.revenue_lower as tv_revenue_lower,
    joined.revenue_upper as tv_revenue_upper,
    joined.spend / nullif(round(joined.tv, 6), 0) as cost_per_response,
    joined.spend / nullif(round(joined.tv_upper, 6), 0) as cost_per_response_lower,
    joined.spend / nullif(round(joined.tv_lower, 6), 0) as cost_per_response_upper,
    joined.revenue * joined.per_spend as return_on_spend,
    joined.revenue_lower * joined.per_spend as return_on_spend_lower,
    joined.revenue_upper * joined.per_spend as return_on_spend_upper
from joined
left join brands using (brand)
order by brand, joined.dimension, joined.value
