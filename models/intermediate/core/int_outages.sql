{# Poisson traffic is silent for this many expected sessions about twice in a billion tries. #}
{% set outage_sessions = 20 %}
{# A broken tag can let a trickle through. Under this share of the usual, it counts as silence. #}
{% set trickle_share = 0.1 %}

with measured as (
    select * from {{ ref('int_measured_bins') }}
),

grids as (
    select * from {{ ref('int_brand_grids') }}
),

hours as (
    select * from {{ ref('int_usual_hours') }}
),

quarter_hours as (
    select
        brand,
        bin_start_s // 900 * 900 as quarter_s,
        bin_start_s // 3600 * 3600 as hour_s,
        sum(sessions) as sessions
    from measured
    group by all
),

-- The span's first and last quarter hours may be low only because they are cut short.
trickles as (
    select quarter_hours.*
    from quarter_hours
    inner join hours using (brand, hour_s)
    inner join grids using (brand)
    where
        hours.usual_sessions / 4 >= {{ outage_sessions }}
        and quarter_hours.sessions < {{ trickle_share }} * hours.usual_sessions / 4
        and quarter_hours.quarter_s between grids.starts_s and grids.ends_s - 900
),

-- Bins just outside the span close a silence at either end of it.
heard as (
    select
        measured.brand,
        measured.bin_start_s
    from measured
    anti join trickles
        on
            measured.brand = trickles.brand
            and measured.bin_start_s // 900 * 900 = trickles.quarter_s
    where measured.sessions is distinct from 0
    union all
    select
        brand,
        unnest([starts_s - bin_s, ends_s]) as bin_start_s
    from grids
),

silences as (
    select
        heard.brand,
        heard.bin_start_s as ends_s,
        lag(heard.bin_start_s) over (partition by heard.brand order by heard.bin_start_s)
        + grids.bin_s as starts_s
    from heard
    inner join grids using (brand)
    qualify starts_s < heard.bin_start_s
),

silent_hours as (
    select
        *,
        unnest(range(starts_s // 3600 * 3600, ends_s, 3600)) as hour_s
    from silences
),

hourly_trickles as (
    select
        silent_hours.brand,
        silent_hours.starts_s,
        silent_hours.hour_s,
        sum(trickles.sessions) as sessions
    from silent_hours
    inner join trickles using (brand, hour_s)
    where trickles.quarter_s between silent_hours.starts_s - 899 and silent_hours.ends_s - 1
    group by all
)

-- The hours around a silence cap its expected sessions, for traffic that grows or fades.
select
    brand,
    starts_s,
    ends_s,
    least(
        sum(usual_sessions * (least(ends_s, hour_s + 3600) - greatest(starts_s, hour_s))),
        max(nearby_sessions) * (ends_s - starts_s)
    ) / 3600 as expected_sessions
from silent_hours
inner join hours using (brand, hour_s)
left join hourly_trickles using (brand, starts_s, hour_s)
group by brand, starts_s, ends_s
having
    expected_sessions >= {{ outage_sessions }}
    and coalesce(sum(hourly_trickles.sessions), 0) < {{ trickle_share }} * expected_sessions
