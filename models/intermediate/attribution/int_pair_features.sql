{% set lag_bin = "floor(2 * log2(1 + lag_s / 60))::integer" %}

with pairs as (
    select
        *,
        {{ lag_bin }} as lag_bin
    from {{ ref('int_keyed_pairs') }}
),

lone_lags as (
    select
        brand,
        is_long_form,
        {{ lag_bin }} as lag_bin,
        count(*) as responses
    from {{ ref('int_lone_spot_lags') }}
    where not is_held_out
    group by all
),

lone_totals as (
    select
        brand,
        is_long_form,
        sum(responses) as responses
    from lone_lags
    group by all
),

customers as (
    select
        customer_row,
        z
    from {{ ref('int_customer_demographics') }}
    where customer_row in (select customer_row from pairs)
),

members as (
    select
        customer_row,
        station,
        1 as own
    from {{ ref('int_cell_members') }}
),

profiles as (
    select * from {{ ref('int_station_sums') }}
),

meetings as (
    select distinct
        customer_row,
        station
    from pairs
),

demographic_values as (
    select
        meetings.customer_row,
        meetings.station,
        coalesce(members.own, 0) as own,
        unnest(customers.z) as z,
        unnest(profiles.sums) as z_sum,
        unnest(profiles.counts) as z_count
    from meetings
    inner join customers on meetings.customer_row = customers.customer_row
    inner join profiles on meetings.station = profiles.station
    left join members
        on meetings.customer_row = members.customer_row and meetings.station = members.station
),

-- The key put this customer in their station's profile. Left there, they would give it away.
distances as (
    select
        customer_row,
        station,
        {{ exact_sum('abs(z - (z_sum - own * z) / (z_count - own))') }} / count(*) as distance
    from demographic_values
    where z is not null and z_count > own
    group by all
)

select
    pairs.response_number,
    pairs.airing_number,
    pairs.brand,
    pairs.is_held_out,
    pairs.is_cause,
    ln(
        (coalesce(lone_lags.responses, 0) + 0.5) / (coalesce(lone_totals.responses, 0) + 10)
        / (60 * (pow(2, (pairs.lag_bin + 1) / 2) - pow(2, pairs.lag_bin / 2)))
    ) as log_lag_density,
    (pairs.geography = 'match')::integer as market_match,
    (pairs.geography = 'mismatch')::integer as market_mismatch,
    (pairs.geography = 'unknown')::integer as market_unknown,
    ln(1 + abs(pairs.audience)) as log_audience,
    distances.distance as demographic_distance
from pairs
left join lone_lags
    on
        pairs.brand = lone_lags.brand
        and pairs.is_long_form = lone_lags.is_long_form
        and pairs.lag_bin = lone_lags.lag_bin
left join lone_totals
    on pairs.brand = lone_totals.brand and pairs.is_long_form = lone_totals.is_long_form
left join distances
    on pairs.customer_row = distances.customer_row and pairs.station = distances.station
