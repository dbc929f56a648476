from typing import Any

import pyarrow as pa

from afterspot.bridge import read_settings
from afterspot.impact.fits import fit_windows, on_days_of, read_windows
from afterspot.impact.timelines import read_timelines


def model(dbt: Any, session: Any) -> pa.Table:
    dbt.config(materialized="incremental")
    wanted = dbt.ref("int_windows")
    if dbt.is_incremental:
        wanted = wanted.filter(f"reuse_key not in (select reuse_key from {dbt.this})")
    windows = read_windows(wanted)
    timelines = read_timelines(
        dbt.ref("int_brand_grids"),
        on_days_of(windows, dbt.ref("int_baselines")),
        on_days_of(windows, dbt.ref("int_session_bins")),
    )
    return fit_windows(timelines, windows, read_settings(dbt.ref("settings")))
