with fits as (
    select * from {{ ref('window_fits') }}
),

chosen as (
    select
        window_id as ad_group_id,
        brand,
        generate_subscripts(controls, 1) as control_rank,
        unnest(controls, recursive := true)
    from fits
    where not is_imaginary
)

select
    ad_group_id,
    brand,
    control_rank,
    control_brand,
    control_kind,
    control_series,
    correlation
from chosen
order by brand, ad_group_id, control_rank
