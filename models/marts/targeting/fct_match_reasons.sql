with matches as (
    select * from {{ ref('station_matches') }}
),

demographics as (
    select * from {{ ref('demographics') }}
),

profiles as (
    select * from {{ ref('fct_demographic_profiles') }}
),

reasons as (
    select
        brand,
        station,
        generate_subscripts(reasons, 1) as reason_rank,
        unnest(reasons, recursive := true)
    from matches
)

select
    reasons.brand,
    reasons.station,
    reasons.reason_rank,
    demographics.demographic,
    if(reasons.share > 0, 'helps', 'hurts') as direction,
    abs(reasons.share) as share,
    buyers.z_score as brand_z_score,
    coalesce(linked.z_score, supplied.z_score) as station_z_score
from reasons
inner join demographics using (position)
left join profiles as buyers
    on
        buyers.profile_type = 'brand'
        and reasons.brand = buyers.brand
        and demographics.demographic = buyers.demographic
{% for name, profile_type in [('linked', 'station'), ('supplied', 'audience')] -%}
    left join profiles as {{ name }}
        on
            {{ name }}.profile_type = '{{ profile_type }}'
            and reasons.station = {{ name }}.station
            and demographics.demographic = {{ name }}.demographic
{% endfor -%}
order by reasons.brand, reasons.station, reasons.reason_rank
