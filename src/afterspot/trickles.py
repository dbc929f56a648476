"""Finds the days of an outage that a few rows leaked through."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MOST_LEAKED_SHARE = 0.1
WEEKS_COMPARED = 8


def due_on_trickle_days(daily: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the usual amount for each day that is far below it, and zero for the others.

    The usual is the same weekday's in the weeks before or in the weeks after, whichever is lower,
    so a quiet Sunday, a launch and the end of a season are no outages.
    """
    weeks = pd.DataFrame(np.pad(daily, (0, -len(daily) % 7), constant_values=np.nan).reshape(-1, 7))
    before, after = (
        weeks[::way].shift().rolling(WEEKS_COMPARED, min_periods=1).median()[::way].to_numpy()
        for way in (1, -1)
    )
    usual = np.minimum(before, after).ravel()[: len(daily)]
    return np.where(np.abs(daily) < MOST_LEAKED_SHARE * usual, usual, 0.0)
