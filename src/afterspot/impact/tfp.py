"""Runs tfp-causalimpact itself, one window at a time."""

import os
import zlib
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from afterspot.impact.windows import Forecast, Windows

DRAWS = 900  # tfp-causalimpact's default.


def window_tables(windows: Windows) -> Iterator[pd.DataFrame]:
    """Yield each window as CausalImpact libraries take it: the response, then the controls."""
    for index, count in enumerate(windows.control_counts):
        rows = slice(windows.offsets[index], windows.offsets[index + 1])
        yield pd.DataFrame(
            np.column_stack([windows.response[rows], windows.controls[rows, :count]]),
            columns=["response", *(f"control_{number}" for number in range(count))],
            dtype=np.float64,
        )


def forecast_tfp(windows: Windows, interval_level: float, draws: int = DRAWS) -> Forecast:
    """Sample each window's posterior with tfp-causalimpact's default model."""
    fits = [
        _fit(table, windows.pre_bins, interval_level, draws) for table in window_tables(windows)
    ]
    bins = np.concatenate([np.empty((0, 3)), *(per_bin for per_bin, _ in fits)])
    totals = np.reshape([total for _, total in fits], (-1, 4))
    return Forecast(*bins.T.copy(), *totals.T.copy())


def _fit(
    table: pd.DataFrame, pre_bins: int, interval_level: float, draws: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    import causalimpact

    analysis = causalimpact.fit_causalimpact(
        table,
        pre_period=(0, pre_bins - 1),
        post_period=(pre_bins, len(table) - 1),
        alpha=1 - interval_level,
        # Seeded by content: a window's draws do not depend on its batch, and windows do not share
        # Monte Carlo errors that would add up in a total.
        seed=zlib.crc32(table.to_numpy().tobytes()) >> 1,
        inference_options=causalimpact.InferenceOptions(num_results=draws),
    )
    per_bin = analysis.series[["posterior_mean", "posterior_lower", "posterior_upper"]]
    total = analysis.summary.loc[
        "cumulative", ["predicted", "predicted_sd", "predicted_lower", "predicted_upper"]
    ]
    return per_bin.to_numpy(np.float64)[pre_bins:], total.to_numpy(np.float64)
