from typing import Any

import pyarrow as pa

from afterspot.bridge import read_settings
from afterspot.impact.fits import fit_windows, read_windows
from afterspot.impact.timelines import read_timelines


def model(dbt: Any, session: Any) -> pa.Table:
    settings = read_settings(dbt.ref("settings"))
    windows = read_windows(dbt.ref("int_ad_groups"), dbt.ref("int_imaginary_ads"))
    timelines = read_timelines(
        dbt.ref("int_brand_grids"), dbt.ref("int_baselines"), dbt.ref("int_session_bins")
    )
    return fit_windows(timelines, windows, settings)
