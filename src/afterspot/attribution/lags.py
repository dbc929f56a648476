"""The lag curve's shape: straight lines between knots that are evenly spaced in log time.

Short spots share one curve. Long-form airings share another, which runs through the programme
in fractions of its length and then on from its end.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from afterspot.attribution.arrays import Airings, Floats, Ints, Options
from afterspot.attribution.ridge import Block
from afterspot.attribution.timeline import Timeline

KNOTS = 32
PROGRAMME_KNOTS = 6
# Keeps the first knots seconds apart, where pure log time would crowd them.
SOFTENING_S = 60
USUAL_LAG_S = 300
DYING_AWAY_S = 1800
CLOSED = -1.0


@dataclass(frozen=True)
class LagBasis:
    """`position[form, lag]` places a lag among the knots. A form is one length of airing."""

    form: Ints
    position: Floats
    first_guess: Floats  # the log density at each knot, before any data
    trends: Floats  # for each curve: its level, tilt and bend
    late_steps: Floats  # the change from knot to knot, once responses should be dying away
    wiggles: Floats  # departures from those, the smooth ones the cheapest

    @property
    def size(self) -> int:
        return len(self.first_guess)

    def terms(self, follows_keyed_curve: bool) -> tuple[Floats, list[Block]]:
        """Return the terms of the log curve, with their priors."""
        curves = self.trends.shape[1] // 3
        if follows_keyed_curve:
            shape, wiggle = Block(2 * curves, 0.1, 0.03, 2.0), 0.02
        else:
            shape, wiggle = Block(2 * curves, 1.0), 0.2
        blocks = [Block(curves, 3.0), shape, Block(self.wiggles.shape[1], wiggle, 0.005, 3.0)]
        return np.hstack([self.trends, self.wiggles]), blocks

    def exposure(self, aired_s: Ints, timeline: Timeline, grain_s: int) -> Floats:
        """Integrate each knot's tent over the lags at which an airing's responses can be logged."""
        starts_s, ends_s = timeline.span_after(aired_s)
        first_lag = (grain_s - 1 - aired_s) % grain_s
        steps = -(-self.position.shape[1] // grain_s) + 1
        lowest = (-((first_lag + aired_s - starts_s) // grain_s)).clip(0, steps)
        highest = (-((first_lag + aired_s - ends_s) // grain_s)).clip(0, steps)
        exposure = np.zeros((len(aired_s), self.size))
        for form, position in enumerate(self.position):
            tents = np.zeros((grain_s * (steps + 1), self.size))
            lags = np.flatnonzero(position != CLOSED)
            below = position[lags].astype(np.int64)
            tents[lags + grain_s, below + 1] = position[lags] - below
            tents[lags + grain_s, below] = 1 - (position[lags] - below)
            running = tents.reshape(steps + 1, grain_s, self.size).cumsum(axis=0) * grain_s
            rows = self.form == form
            phase = first_lag[rows]
            exposure[rows] = running[highest[rows], phase] - running[lowest[rows], phase]
        return exposure

    def density(self, curve: Floats) -> Floats:
        """Return the curve at each second, for each form."""
        heights = np.interp(self.position, np.arange(self.size), curve)
        return np.where(self.position == CLOSED, 0.0, heights)

    def by_cell(self, curve: Floats, aired_s: Ints, timeline: Timeline) -> tuple[Ints, Floats]:
        """Return the cells that each airing reaches, and how much of the curve falls in each."""
        running = np.pad(self.density(curve).cumsum(axis=1), ((0, 0), (1, 0)))
        longest = self.position.shape[1]
        width = timeline.cell_s
        edges_s = (aired_s[:, None] // width + np.arange(longest // width + 3)) * width
        reached = running[self.form[:, None], (edges_s - aired_s[:, None]).clip(0, longest)]
        cells = timeline.cell_of(edges_s[:, :-1]).clip(0)
        return cells, np.diff(reached) * (timeline.cells_s[cells] == edges_s[:, :-1])


def lag_basis(airings: Airings, options: Options) -> LagBasis:
    lengths_s, form = np.unique(airings.long_form_s, return_inverse=True)
    log_range = np.log([SOFTENING_S, options.max_lag_s + SOFTENING_S])
    log_lag = np.linspace(log_range[0], log_range[1], KNOTS) - np.log(USUAL_LAG_S)
    spacing = log_lag[1] - log_lag[0]
    guess = -log_lag - log_lag**2 / 4
    curves = [(log_lag, guess)]
    if lengths_s.any():
        lead_in = log_lag[0] - spacing * np.arange(PROGRAMME_KNOTS, 0, -1)
        level_until_usual = np.where(log_lag < 0, 0, guess)
        curves.append((np.r_[lead_in, log_lag], np.r_[0 * lead_in, level_until_usual] - 1))

    lag_s = np.arange(options.max_lag_s + lengths_s.max(initial=0))
    position = np.full((len(lengths_s), len(lag_s)), CLOSED)
    for row, length_s in zip(position, lengths_s, strict=True):
        after_s = (lag_s - length_s).clip(0)
        place = np.log1p(after_s / SOFTENING_S) / spacing
        if length_s:
            place += KNOTS + PROGRAMME_KNOTS * np.minimum(lag_s / length_s, 1)
        is_open = (lag_s >= options.min_lag_s) & (after_s < options.max_lag_s)
        row[is_open] = place[is_open]

    powers = [np.vander(knots, 3, increasing=True) * [1, 1, 0.3] for knots, _ in curves]
    trends = np.hstack([linalg.block_diag(*(p[:, [k]] for p in powers)) for k in range(3)])
    wiggles = linalg.block_diag(*(_wiggles(power) for power in powers))
    is_late = np.concatenate([knots for knots, _ in curves]) > np.log(DYING_AWAY_S / USUAL_LAG_S)
    late_steps = np.diff(np.eye(len(is_late)), axis=0)[is_late[1:] & is_late[:-1]]
    first_guess = np.concatenate([guess for _, guess in curves])
    return LagBasis(form, position, first_guess, trends, late_steps, wiggles)


def _wiggles(trends: Floats) -> Floats:
    """Return the effect of a change of slope at each knot, less what the trends can do."""
    steps = np.arange(len(trends))
    kinks = (steps[:, None] - steps[1:-1]).clip(0).astype(np.float64)
    return np.asarray(kinks - trends @ np.linalg.lstsq(trends, kinks)[0])
