with measured as (
    select * from {{ ref('int_measured_bins') }}
),

grids as (
    select * from {{ ref('int_brand_grids') }}
),

settings as (
    select * from {{ ref('settings') }}
),

hour_totals as (
    select
        brand,
        bin_start_s // 3600 * 3600 as hour_s,
        sum(sessions) as sessions
    from measured
    group by all
),

hour_grid as (
    select
        brand,
        unnest(range(starts_s // 3600 * 3600, ends_s, 3600)) as hour_s
    from grids
),

hours as (
    select
        hour_grid.brand,
        hour_grid.hour_s,
        timezone(settings.timezone, to_timestamp(hour_grid.hour_s)) as local_clock,
        coalesce(hour_totals.sessions, 0) as sessions
    from hour_grid
    cross join settings
    left join hour_totals using (brand, hour_s)
),

live_hours as (
    select * from hours
    qualify sum(sessions) over (partition by brand, local_clock::date) > 0
),

-- The lower quartile, so that a quiet day's lulls are not taken for outages.
usual as (
    select
        brand,
        hour(local_clock) as local_hour,
        quantile_cont(sessions, 0.25) as sessions
    from live_hours
    group by all
)

select
    hours.brand,
    hours.hour_s,
    usual.sessions as usual_sessions,
    max(hours.sessions) over (
        partition by hours.brand order by hours.hour_s rows between 1 preceding and 1 following
    ) as nearby_sessions
from hours
left join usual on hours.brand = usual.brand and hour(hours.local_clock) = usual.local_hour
