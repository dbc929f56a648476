with traffic as (
    select * from {{ ref('int_traffic') }}
),

airings as (
    select * from {{ ref('dim_airings') }}
),

traffic_months as (
    select
        brand,
        date_trunc('month', local_on)::date as month_starts_on,
        {{ exact_sum('sessions') }} as sessions,
        sum(bin_s) filter (where sessions is not null) / 86400 as traffic_days
    from traffic
    group by all
),

airing_months as (
    select
        brand,
        date_trunc('month', aired_on)::date as month_starts_on,
        count(*) as airing_count,
        {{ exact_sum('counted_cost') }} / count(counted_cost) as cost_per_airing
    from airings
    group by all
),

-- A daily rate, so that a part month or an outage does not read as a fall.
months as (
    select
        *,
        sessions / traffic_days as sessions_per_day
    from traffic_months
    full outer join airing_months using (brand, month_starts_on)
)

select
    months.brand,
    months.month_starts_on,
    months.sessions,
    months.traffic_days,
    months.sessions_per_day,
    year_before.sessions_per_day as sessions_per_day_year_before,
    months.sessions_per_day / nullif(year_before.sessions_per_day, 0) - 1 as sessions_change,
    coalesce(months.airing_count, 0) as airing_count,
    months.cost_per_airing,
    year_before.cost_per_airing as cost_per_airing_year_before,
    months.cost_per_airing / nullif(year_before.cost_per_airing, 0) - 1 as cost_per_airing_change
from months
left join months as year_before
    on
        months.brand = year_before.brand
        and months.month_starts_on = year_before.month_starts_on + interval 1 year
order by months.brand, months.month_starts_on
