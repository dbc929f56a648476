with members as (
    select
        responses.*,
        candidates.tracking_key,
        responses.unknown_source_probability as credit
    from {{ ref('fct_response_attribution') }} as responses
    inner join {{ ref('int_response_candidates') }} as candidates using (response_uid)
    where responses.unknown_source_id is not null
),

labels as (
    select
        unknown_source_id,
        unnest(['market', 'channel', 'tracking_key']) as label,
        unnest([market, channel, tracking_key]) as value,
        credit
    from members
),

label_credits as (
    select
        unknown_source_id,
        label,
        value,
        {{ exact_sum('credit') }} as credit
    from labels
    group by all
),

majorities as (
    select * from label_credits
    qualify credit > 0.501 * sum(credit) over (partition by unknown_source_id, label)
),

sources as (
    select
        unknown_source_id,
        brand,
        coalesce(min(responded_at) filter (where credit > 0.5), min(responded_at)) as starts_at,
        quantile_disc(responded_at, 0.5) as median_at,
        max(responded_at) as ends_at,
        count(*) filter (where source_type = 'unknown_source') as response_count,
        {{ exact_sum('credit') }} as responses,
        {{ exact_sum('credit * revenue') }} as revenue
    from members
    group by all
)

select
    unknown_source_id,
    sources.brand,
    sources.starts_at,
    sources.median_at,
    sources.ends_at,
    {% for label in ['market', 'channel', 'tracking_key'] -%}
        max(majorities.value) filter (where majorities.label = '{{ label }}') as {{ label }},
    {% endfor -%}
    sources.response_count,
    sources.responses,
    sources.revenue
from sources
left join majorities using (unknown_source_id)
group by all
order by sources.brand, sources.starts_at, unknown_source_id
