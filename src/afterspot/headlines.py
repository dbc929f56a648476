"""The results that a run ends with, read from the published marts."""

from pathlib import Path

import duckdb


def headlines(out: Path) -> str:
    with duckdb.connect(out / "afterspot.duckdb", read_only=True) as marts:
        rows = marts.sql(
            "select brand, count(*), count(lift), coalesce(sum(cost), 0), coalesce(sum(lift), 0)"
            " from fct_airing_lift group by brand order by brand"
        ).fetchall()
    return "\n".join(
        f"{brand}: {airings:,} airings ({measured:,} measured), cost {cost:,.2f},"
        f" total lift {lift:,.0f} sessions"
        for brand, airings, measured, cost, lift in rows
    )
