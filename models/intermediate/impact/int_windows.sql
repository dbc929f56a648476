{# No pre-period starts further back: see `select_controls`. #}
{% set look_back_s = 'greatest(48 * grids.bin_s, 7200)' %}

with ad_groups as (
    select * from {{ ref('int_ad_groups') }}
),

imaginary_ads as (
    select * from {{ ref('int_imaginary_ads') }}
),

grids as (
    select * from {{ ref('int_brand_grids') }}
),

windows as (
    select
        ad_group_id as window_id,
        false as is_imaginary,
        brand,
        first_bin_s,
        end_bin_s
    from ad_groups
    union all
    select
        imaginary_ad_id,
        true,
        brand,
        first_bin_s,
        end_bin_s
    from imaginary_ads
),

-- Any brand's traffic or baselines may serve as a control.
day_keys as (
    select * from {{ ref('int_session_days') }}
    union all
    select * from {{ ref('int_baseline_days') }}
),

days as (
    select
        utc_day,
        {{ digest('reuse_key') }} as day_digest
    from day_keys
    group by utc_day
),

window_days as (
    select
        windows.*,
        unnest(range(
            (windows.first_bin_s - {{ look_back_s }}) // 86400, windows.end_bin_s // 86400 + 1
        )) as utc_day
    from windows
    inner join grids using (brand)
)

select
    window_id,
    is_imaginary,
    brand,
    first_bin_s,
    end_bin_s,
    min(utc_day) as first_utc_day,
    max(utc_day) as last_utc_day,
    hash(
        settings.recipe, window_id, brand, first_bin_s, end_bin_s, sum(days.day_digest)
    ) as reuse_key
from window_days
left join days using (utc_day)
cross join {{ ref('settings') }} as settings
group by settings.recipe, window_id, is_imaginary, brand, first_bin_s, end_bin_s
