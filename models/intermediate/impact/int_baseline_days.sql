{# Sixty local days, and room for their offset from UTC. #}
{% set history_days = 62 %}

with traffic as (
    select * from {{ ref('int_traffic') }}
),

ad_groups as (
    select * from {{ ref('int_ad_groups') }}
),

settings as (
    select * from {{ ref('settings') }}
),

traffic_days as (
    select
        brand,
        bin_start_s // 86400 as utc_day,
        {{ digest('bin_start_s, local_on, local_time_s, sessions') }} as traffic_digest
    from traffic
    group by all
),

ad_days as (
    select
        brand,
        utc_day,
        {{ digest('first_bin_s, end_bin_s, bin_s') }} as ads_digest
    from ad_groups, unnest(range(first_bin_s // 86400, end_bin_s // 86400 + 1)) as days (utc_day)
    group by all
)

select
    brand,
    utc_day,
    hash(
        settings.recipe, brand, utc_day,
        sum(traffic_digest + coalesce(ads_digest, 0)) over (
            partition by brand order by utc_day range {{ history_days }} preceding
        )
    ) as reuse_key
from traffic_days
left join ad_days using (brand, utc_day)
cross join settings
