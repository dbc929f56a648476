select
    airing_id,
    impressions as audience
from {{ ref('dim_airings') }}
