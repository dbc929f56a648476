with airings as (
    select * from {{ ref('dim_airings') }}
),

settings as (
    select * from {{ ref('settings') }}
),

windows as (
    select
        airings.airing_id,
        airings.brand,
        epoch(airings.aired_at) as starts_s,
        epoch(airings.aired_at) + coalesce(airings.duration_s, {{ usual_duration_s() }})
        + settings.impact_duration_s as ends_s
    from airings
    cross join settings
),

-- A long spot can outlast the ones after it, so the test is against every earlier window.
opened as (
    select
        *,
        coalesce(starts_s >= max(ends_s) over (
            partition by brand order by starts_s, airing_id
            rows between unbounded preceding and 1 preceding
        ), true) as opens_group
    from windows
)

select
    airing_id,
    brand,
    'g' || last_value(if(opens_group, airing_id, null) ignore nulls) over (
        partition by brand order by starts_s, airing_id
    ) as ad_group_id,
    starts_s,
    ends_s
from opened
