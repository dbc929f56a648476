"""Simulated lift marts of any size, for trying the reports without a build.

Every mart is made from its contract, so a report that reads a column that has gone will fail.
"""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import yaml

from afterspot import PROJECT_DIR

START = "timestamptz '2025-03-03 05:00:00+00'"
# Values vary as much as real ones do, so that they compress no better.
FILL = f"""
    create temp macro chance(draw, salt) as hash(hash(draw) // 2 + salt) % 1000003 / 1000003;

    insert into dim_run by name
    select '0.1.0' as version, 'America/New_York' as timezone, 0.95 as interval_level,
        true as is_simulated;

    insert into dim_airings by name
    select
        n::varchar as airing_id,
        getvariable('brands')[1 + n % len(getvariable('brands'))] as brand,
        {START} + to_seconds(floor(chance(n, 1) * 60 * getvariable('minutes'))) as aired_at,
        timezone('America/New_York', aired_at)::date as aired_on,
        getvariable('stations')[1 + floor(chance(n, 2) * len(getvariable('stations')))::int]
            as station,
        round(20 * exp(5 * chance(n, 3)), 2) as cost,
        cost as counted_cost,
        'Creative ' || floor(chance(n, 4) * 8)::int as creative,
        'Program ' || floor(chance(n, 5) * 2000)::int as program,
        ['daytime', 'prime', 'late_night'][1 + floor(chance(n, 6) * 3)::int] as daypart
    from range(getvariable('airings')) as numbers (n);

    insert into fct_airing_lift by name
    select airing_id, brand, aired_at, station, cost, 'ok' as status,
        cost / 20 * (0.2 + chance(airing_id, 7)) * (1 + chance(station, 8)) as lift,
        lift - sqrt(lift) * (2 + chance(airing_id, 9)) as lift_lower,
        lift + sqrt(lift) * (2 + chance(airing_id, 10)) as lift_upper
    from dim_airings;

    insert into fct_lift_summary by name
    with sums as (
        select brand, dimension, value, count(*) as airing_count, count(*) as measured_count,
            sum(cost) as cost, sum(lift) as lift
        from (
            unpivot (
                select airings.brand, airings.station, daypart, creative, program,
                    'total' as total, airings.cost, lift
                from dim_airings as airings inner join fct_airing_lift using (airing_id)
            ) on station, daypart, creative, program, total into name dimension value value
        )
        group by all
    )
    select *, 0.9 * lift as lift_lower, 1.1 * lift as lift_upper, 1 as costed_share,
        cost / lift as cost_per_lift, cost / lift_upper as cost_per_lift_lower,
        cost / lift_lower as cost_per_lift_upper,
        max(cost_per_lift) filter (dimension = 'total') over (partition by brand)
            as target_cost_per_lift,
        case
            when cost_per_lift_upper < target_cost_per_lift then 'buy more'
            when cost_per_lift_lower > target_cost_per_lift then 'buy less'
            else 'hold'
        end as verdict
    from sums;

    insert into fct_lift_timeline by name
    select brand, {START} + to_minutes(n) as minute_at, 60 as duration_s,
        (300 + 200 * sin(n / 229)) * (1 + 0.1 * chance((brand, n // 30), 11)) as baseline_sessions,
        100 * chance((brand, n), 12) ^ 6 as tv_sessions,
        round(baseline_sessions + tv_sessions + 80 * (chance((brand, n), 13) - 0.5))
            as actual_sessions
    from unnest(getvariable('brands')) as names (brand),
        range(getvariable('minutes')) as numbers (n)
    order by brand, n;

    insert into fct_response_curve by name
    select brand, 10 * n as lag_s, 0.1 * 0.9 ^ n as share, 0.8 * share as share_lower,
        1.2 * share as share_upper, 5 as time_to_peak_s, 66 as time_to_half_s, 219 as time_to_90_s
    from unnest(getvariable('brands')) as names (brand), range(180) as numbers (n);

    insert into fct_lift_check by name
    select unnest(getvariable('brands')) as brand, 'ok' as status, 'pass' as placebo_verdict,
        24 as placebo_count, 1 as placebo_false_alarms, 1 as interval_widening;
"""


def write_marts(
    folder: Path, brands: Sequence[str], stations: Sequence[str], airings: int, minutes: int
) -> None:
    """Write `afterspot.duckdb`, with `airings` in all and `minutes` for each brand."""
    sizes = {"brands": brands, "stations": stations, "airings": airings, "minutes": minutes}
    with duckdb.connect(folder / "afterspot.duckdb") as connection:
        connection.execute("set enable_progress_bar = false; begin")
        for path in (PROJECT_DIR / "models" / "marts").rglob("*.yml"):
            for mart in yaml.safe_load(path.read_text()).get("models", []):
                columns = (
                    f'"{column["name"]}" {column["data_type"]}' for column in mart["columns"]
                )
                connection.execute(f"create table {mart['name']} ({', '.join(columns)})")
        for name, value in sizes.items():
            connection.execute(f"set variable {name} = ?", [value])
        connection.execute(f"{FILL} commit")
