with candidates as (
    select * from {{ ref('int_response_candidates') }}
    where customer_row is not null
),

demographics as (
    select * from {{ ref('demographics') }}
),

-- A customer counts in one source only, so no two profiles differ by a few shared customers.
members as (
    select
        candidates.customer_row,
        min(responses.unknown_source_id) as unknown_source_id,
        arg_min(responses.brand, responses.unknown_source_id) as brand
    from {{ ref('fct_response_attribution') }} as responses
    inner join candidates using (response_uid)
    where responses.source_type = 'unknown_source'
    group by all
),

demographic_values as (
    select
        members.brand,
        members.unknown_source_id,
        unnest(range(len(customers.z))) as position,
        unnest(customers.z) as z
    from members
    inner join {{ ref('int_customer_demographics') }} as customers using (customer_row)
),

profiles as (
    select
        brand,
        unknown_source_id,
        position,
        count(z) as customer_count,
        {{ exact_sum('z') }} / count(z) as z_score
    from demographic_values
    group by all
    having count(z) >= {{ min_customers() }}
)

-- Rounded, so that taking these from a brand's profile gives away nobody who is left.
select
    profiles.unknown_source_id,
    profiles.brand,
    demographics.demographic,
    profiles.customer_count,
    demographics.mean + demographics.sd * round(profiles.z_score, 1) as mean,
    round(profiles.z_score, 1) as z_score
from profiles
inner join demographics using (position)
order by profiles.unknown_source_id, position
