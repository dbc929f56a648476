{# About as many as the paper scored for each company. #}
{% set most_per_brand = 500 %}

with ad_groups as (
    select * from {{ ref('int_ad_groups') }}
),

grids as (
    select * from {{ ref('int_brand_grids') }}
),

settings as (
    select * from {{ ref('settings') }}
),

-- An empty window at the end of the span closes the last ad-free stretch.
busy as (
    select
        brand,
        first_bin_s,
        end_bin_s
    from ad_groups
    union all
    select
        brand,
        ends_s as first_bin_s,
        ends_s as end_bin_s
    from grids
),

stretches as (
    select
        brand,
        grids.bin_s,
        greatest(grids.starts_s, max(busy.end_bin_s) over earlier) as starts_s,
        least(grids.ends_s, busy.first_bin_s) as ends_s,
        ceil(settings.impact_duration_s / grids.bin_s)::bigint * grids.bin_s as before_s,
        ceil((settings.impact_duration_s + {{ usual_duration_s() }}) / grids.bin_s)::bigint
        * grids.bin_s as length_s
    from busy
    inner join grids using (brand)
    cross join settings
    window earlier as (
        partition by brand order by busy.first_bin_s, busy.end_bin_s
        rows between unbounded preceding and 1 preceding
    )
),

slots as (
    select
        brand,
        length_s,
        unnest(range(starts_s + before_s, ends_s - length_s + 1, before_s + length_s))
            as first_bin_s
    from stretches
)

select
    'i' || left(md5(brand || first_bin_s::varchar), 16) as imaginary_ad_id,
    brand,
    first_bin_s,
    first_bin_s + length_s as end_bin_s
from slots
qualify row_number() over (partition by brand order by imaginary_ad_id) <= {{ most_per_brand }}
