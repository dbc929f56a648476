select
    brand,
    quantile_disc(aired_at, 0.5) as midpoint_at
from {{ ref('dim_airings') }}
group by brand
