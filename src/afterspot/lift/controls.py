"""What the control channels, which TV cannot move, say about the baseline of the others."""

import numpy as np

from afterspot.lift.arrays import Floats, window_sum
from afterspot.lift.inputs import Counts
from afterspot.lift.rhythm import Rhythm
from afterspot.lift.system import System
from afterspot.lift.timeline import Timeline

WINDOWS_S = (60, 300, 1200)
# The gain in chi-square below which the controls would add only their own noise.
LEAST_EVIDENCE = 16.0


class Controls:
    """A regression on the controls' departures from their own rhythm, over several spans."""

    def __init__(self, timeline: Timeline, counts: Counts | None) -> None:
        self.sessions: Floats = np.zeros(len(timeline))
        self._columns = []
        if counts is None:
            return
        series = timeline.whole_series(counts)[timeline.whole_bin] * timeline.share
        departure = (series - Rhythm(timeline, series).profile()) * timeline.observed
        for width in sorted({seconds // timeline.bin_s // 2 * 2 + 1 for seconds in WINDOWS_S}):
            self._columns.append(window_sum(departure, width) / width)

    def learn(self, system: System, series: Floats) -> None:
        """Refit to `series`, from which the present `sessions` have been taken out."""
        if not self._columns:
            return
        columns = np.column_stack([*self._columns, series + self.sessions])
        gram = system.information(columns)
        slopes = np.linalg.lstsq(gram[:-1, :-1], gram[:-1, -1], rcond=1e-9)[0]
        self.sessions = columns[:, :-1] @ slopes * (slopes @ gram[:-1, -1] > LEAST_EVIDENCE)
