"""The text of `afterspot check`: the account, the assumptions and the traffic's cover."""

import tempfile
from pathlib import Path

import duckdb

from afterspot.errors import InputError
from afterspot.inputs.account import DISPOSITIONS, Account, at_rows
from afterspot.inputs.load import read_inputs
from afterspot.inputs.schema import INPUTS, RAW_SCHEMA
from afterspot.settings import Settings

_MOST_REASONS = 10
_COVER = f"""
    with hours as (
        select distinct brand, epoch_us(started_at) // 3600000000 as hour
        from {RAW_SCHEMA}.sessions
        where sessions > 0
    ),
    spans as (
        select brand, min(started_at) as first_at, max(started_at) as last_at
        from {RAW_SCHEMA}.sessions
        group by all
    )
    select
        spots.brand,
        count(*),
        count(*) filter (aired_at between first_at and last_at),
        count(*) filter (aired_at between first_at and last_at and hours.hour is null),
        list_transform(
            [min(aired_at), max(aired_at), min(first_at), max(last_at)],
            lambda moment: strftime(timezone($zone, moment), '%Y-%m-%d %H:%M')
        )
    from {RAW_SCHEMA}.spots
    left join spans using (brand)
    left join hours on hours.brand = spots.brand and hours.hour = epoch_us(aired_at) // 3600000000
    group by spots.brand
    order by spots.brand
"""


def check(settings: Settings) -> str:
    """Describe the inputs. If a build would stop, raise `InputError` with that and the problems."""
    with (
        tempfile.TemporaryDirectory(prefix="afterspot-") as folder,
        duckdb.connect(Path(folder) / "check.duckdb") as connection,
    ):
        connection.execute("set enable_progress_bar = false")
        if settings.memory_limit:
            connection.execute(f"set memory_limit = '{settings.memory_limit}'")
        loaded = read_inputs(connection, settings)
        lines = [
            line
            for accounts in loaded.accounts.values()
            for account in accounts
            for line in _describe(account)
        ]
        if loaded.problems:
            raise InputError(
                "\n".join([*lines, "", "A build would stop:", loaded.refusal()]).strip()
            )
        lines += [
            "",
            f"Not given: {', '.join(n for n in INPUTS if n not in loaded.accounts) or 'none'}.",
        ]
        lines += _cover(connection, settings.timezone or "UTC")
    return "\n".join(lines)


def _describe(account: Account) -> list[str]:
    counts = [f"{count:,} {kind}" for kind in DISPOSITIONS if (count := account.count(kind))]
    summary = f": {account.row_count:,} rows, of which {', '.join(counts)}" if counts else ""
    lines = []
    if account.spend is not None:
        stated = account.stated_spend
        own = "it gives no total" if stated is None else f"its own total is {stated:,.2f}"
        gap = (
            ""
            if stated is None or abs(stated - account.spend) < 0.005
            else f", which differs by {stated - account.spend:,.2f}"
        )
        lines.append(f"Spend is {account.spend:,.2f}; {own}{gap}.")
    for kind in DISPOSITIONS:
        groups = account.groups(kind)[:_MOST_REASONS]
        lines += [f"{kind.capitalize()} {at_rows(rows)}: {reason}." for reason, rows in groups]
    return [account.source_file + summary, *(f"  {line}" for line in lines + account.notes)]


def _cover(connection: duckdb.DuckDBPyConnection, zone: str) -> list[str]:
    lines = []
    for brand, count, covered, silent, ends in connection.execute(
        _COVER, {"zone": zone}
    ).fetchall():
        traffic = f"sessions from {ends[2]} to {ends[3]}" if ends[2] else "there are no sessions"
        lines += [
            f"Brand {brand}: the traffic covers {covered:,} of {count:,} airings.",
            f"  Airings run from {ends[0]} to {ends[1]}, and {traffic} ({zone}).",
        ]
        if silent:
            lines.append(f"  {silent:,} of them aired in an hour with no sessions at all.")
    return lines
