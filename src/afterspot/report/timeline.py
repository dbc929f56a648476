"""Packs a brand's minutes and airings small enough to travel inside the page.

assets/timeline.js unpacks them. Times are seconds on the local clock, so the hour that repeats when
clocks go back is averaged into one.
"""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from afterspot.report import words
from afterspot.report.marts import Marts

Floats = NDArray[np.float64]

# For all brands together, at full detail. Each halving of detail halves it.
MOST_AIRINGS = 1_600_000
# Enough names for any station list, while a log with a new program on every row stays small.
MOST_NAMES = 2000
NAMED = ["station", "creative"]
# How finely each series is kept, as a share of its mean.
PRECISION = {"actual": 0.01, "baseline": 0.01, "tv": 0.2}


def pack_timeline(marts: Marts, coarseness: int) -> dict[str, Any]:
    """Pack the timeline in steps `coarseness` times as long as the mart's own."""
    return {
        "level": words.level(marts.run),
        **_minutes(marts, coarseness),
        **_airings(marts, coarseness),
    }


def deflate(data: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> str:
    compressor = zlib.compressobj(level=5, strategy=strategy)
    return base64.b64encode(compressor.compress(data) + compressor.flush()).decode()


def _minutes(marts: Marts, coarseness: int) -> dict[str, Any]:
    minutes = _arrays(
        marts,
        """
        select epoch(minute_at::timestamp) as local_s, duration_s, actual_sessions as actual,
            baseline_sessions as baseline, if(actual_sessions is null, null, tv_sessions) as tv
        from fct_lift_timeline where brand = $brand order by minute_at
        """,
    )
    start_s, step_s = minutes["local_s"].min(), minutes["duration_s"][0] * coarseness
    steps = ((minutes["local_s"] - start_s) // step_s).astype(np.int64)
    series = {}
    for name, precision in PRECISION.items():
        is_known = ~np.isnan(minutes[name])
        sums = np.bincount(steps, np.where(is_known, minutes[name], 0))
        counts = np.bincount(steps, is_known)
        values = coarseness * sums / np.where(counts > 0, counts, np.nan)
        resolution = _resolution(values, precision)
        if name == "actual" and np.mean(minutes[name][is_known] % 1 == 0) > 0.99:
            resolution = 1
        series[name] = _pack(values, resolution)
    return {"start_s": start_s, "step_s": step_s, "series": series}


def _airings(marts: Marts, coarseness: int) -> dict[str, Any]:
    names = {
        column: [
            row["name"]
            for row in marts.rows(f"""
                select left({column}, 60) as name from dim_airings
                where brand = $brand and name is not null
                group by name order by count(*) desc, name limit {MOST_NAMES}
            """)
        ]
        for column in NAMED
    }
    airings = _arrays(
        marts,
        f"""
        with largest as (
            select airing_id, epoch(airings.aired_at::timestamp) as at_s, airings.cost, lift,
                lift - lift_lower as below, lift_upper - lift as above,
                list_position($station::varchar[], left(airings.station, 60)) - 1 as station,
                list_position($creative::varchar[], left(creative, 60)) - 1 as creative,
                count(*) over () as airing_count
            from fct_airing_lift inner join dim_airings as airings using (airing_id)
            where airings.brand = $brand order by lift desc, airing_id
            limit {MOST_AIRINGS // coarseness // len(marts.brands) + 1}
        )
        select * exclude (airing_id) from largest order by at_s, airing_id
        """,
        **names,
    )
    left_out = int(airings.pop("airing_count")[0]) - len(airings["at_s"])
    lift_resolution = min(1, _resolution(airings["above"], 0.1))
    resolutions = {"cost": 0.01} | dict.fromkeys(["lift", "below", "above"], lift_resolution)
    packed = {name: _pack(values, resolutions.get(name, 1)) for name, values in airings.items()}
    return {"airings": packed, "names": names, "left_out": left_out}


def _arrays(marts: Marts, query: str, **values: Any) -> dict[str, Floats]:
    columns = marts.execute(query, **values).fetchnumpy()
    return {
        name: np.ma.filled(np.ma.asarray(column, dtype=float), np.nan)
        for name, column in columns.items()
    }


def _resolution(values: Floats, precision: float) -> float:
    """The largest power of ten within `precision` of the values' mean size."""
    size = np.nansum(np.abs(values)) / max(np.count_nonzero(~np.isnan(values)), 1)
    return float(10 ** np.floor(np.log10(max(size * precision, 1e-4))))


def _pack(values: Floats, resolution: float) -> dict[str, Any]:
    """Deflate the changes from one value to the next, as 32-bit multiples of `resolution`.

    A change's lowest bit is its sign, and code 0 is a missing value. All first bytes come before
    all second bytes, and so on, which leaves long runs of zeros.
    """
    is_known = np.isfinite(values)
    known = values[is_known]
    origin = np.round(known[0]) if len(known) else 0.0
    while np.abs(known - origin).max(initial=0) > resolution * 2**29:
        resolution *= 10
    changes = np.diff(np.round((known - origin) / resolution), prepend=0)
    codes = np.zeros(len(values), "<u4")
    codes[is_known] = 2 * np.abs(changes) + (changes >= 0)
    planes = codes.view(np.uint8).reshape(-1, 4).T.tobytes()
    return {"origin": origin, "resolution": resolution, "codes": deflate(planes, zlib.Z_RLE)}
