"""What the log says about an airing's size: a penalised log-linear model.

Each dimension's effects have their own learnt spread, so one that does not matter fades away.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve, solve_triangular

from afterspot.lift.arrays import Floats, Ints, group_mean
from afterspot.lift.inputs import Airings

# Bounds on the model's size. A value left out is treated as typical of its dimension.
MOST_STATIONS = 600
MOST_VALUES = 150
MOST_EFFECTS = 900
MOST_DIMENSIONS = 14
STATION_SD, OTHER_SD, SLOPE_SD = 0.6, 0.25, 0.4
SPREAD_DOUBT = 1.5
EFFECT_DEGREES_OF_FREEDOM = 5
REACH_AMOUNTS = ("audience", "grp", "cost")
REACH_SLOPE = 0.75
USUAL_DEAD_SHARE, DEAD_SHARE_DOUBT = 0.03, 10


class SizeModel:
    def __init__(self, airings: Airings) -> None:
        self.station = airings.station
        names, amounts = _log_amounts(airings)
        factors = _factors(airings)
        self._features = sparse.hstack(
            [sparse.csr_array(np.column_stack([np.ones(len(airings)), amounts])), *factors],
            format="csr",
        )
        self._fixed = 1 + len(names)
        self._factor = np.repeat(np.arange(len(factors)), [each.shape[1] for each in factors])
        self._usual_spread = np.array([STATION_SD] + [OTHER_SD] * (len(factors) - 1)) ** 2
        self._spread = self._usual_spread.copy()
        self._centre = np.zeros(self._features.shape[1])
        for name in [name for name in REACH_AMOUNTS if name in names][:1]:
            self._centre[1 + names.index(name)] = REACH_SLOPE
        self._effects = self._centre.copy()
        self._curvature = np.diag(self._penalty())
        self.fitted_terms = 0.0  # the degrees of freedom used, besides the overall scale
        self.rescale(1 / self.expected().mean())

    def expected(self) -> Floats:
        return self._sizes(self._effects)

    def _sizes(self, effects: Floats) -> Floats:
        return np.exp(np.clip(self._features @ effects, -12, 20))

    def rescale(self, factor: float) -> None:
        self._effects[0] += np.log(factor)

    def _penalty(self) -> Floats:
        """Prior precisions. Effects are Student's t, so one far from the rest is left there."""
        spread, freedom = self._spread[self._factor], EFFECT_DEGREES_OF_FREEDOM
        effects = (freedom + 1) / (freedom * spread + self._effects[self._fixed :] ** 2)
        return np.concatenate([[1e-2], np.full(self._fixed - 1, SLOPE_SD**-2), effects])

    def learn(self, score: Floats, information: sparse.csr_array, steps: int) -> None:
        """Climb the likelihood whose slope and curvature in the expected sizes are given."""
        start = self.expected()
        self._centre[0] = self._effects[0]

        def loss(effects: Floats, penalty: Floats) -> float:
            change = self._sizes(effects) - start
            misfit = change @ (information @ change / 2 - score)
            return float(misfit + penalty @ (effects - self._centre) ** 2 / 2)

        for _ in range(steps):
            sizes, penalty = self.expected(), self._penalty()
            slopes = sparse.diags_array(sizes) @ self._features
            gram = (slopes.T.tocsr() @ (information @ slopes)).toarray()
            self._curvature = gram + np.diag(penalty + 1e-9 * np.diag(gram))
            gradient = slopes.T @ (score - information @ (sizes - start))
            covariance = cho_solve(cho_factor(self._curvature), np.eye(len(penalty)))
            step = covariance @ (gradient - penalty * (self._effects - self._centre))
            step /= max(np.abs(self._features @ step).max() / 2, 1)
            before = loss(self._effects, penalty)
            while loss(self._effects + step, penalty) > before and np.abs(step).max() > 1e-6:
                step /= 2
            self._effects += step
            self._learn_spreads(penalty, np.diag(covariance))
            self.fitted_terms = float((1 - penalty * np.diag(covariance))[1:].sum())

    def _learn_spreads(self, penalty: Floats, variance: Floats) -> None:
        varying = slice(self._fixed, None)
        energy = (penalty * self._effects**2)[varying] * self._spread[self._factor]
        freedom = 1 - (penalty * variance)[varying]
        top, bottom = (np.bincount(self._factor, x, len(self._spread)) for x in (energy, freedom))
        self._spread = (top + SPREAD_DOUBT * self._usual_spread / 2) / (bottom + SPREAD_DOUBT)

    def draw_log_errors(self, rng: np.random.Generator, count: int) -> Floats:
        """Draws of the error in each airing's log expected size, for a known overall scale."""
        root = np.linalg.cholesky(self._curvature)
        errors = solve_triangular(root.T, rng.standard_normal((len(root), count)))
        # The part that the data see as a change of scale is drawn with the curve instead.
        errors[0] -= self._curvature[0] @ errors / self._curvature[0, 0]
        return self._features.astype(np.float32) @ errors.astype(np.float32)

    def dead_probability(self, score: Floats, information: sparse.csr_array) -> Floats:
        """For each airing, the probability that its station causes nothing at all."""
        sizes = self.expected()
        stations, station = np.unique(self.station, return_inverse=True)
        members = sparse.csr_array((sizes, (np.arange(len(sizes)), station)))
        precision = (members.T @ information @ members).diagonal()
        evidence = members.T @ score + precision
        own = np.flatnonzero(self._factor == 0) + self._fixed
        effect = np.zeros(len(stations))
        effect[station] = self._features[:, own] @ self._effects[own]
        # Multiples of the fitted size that a live station might have, before seeing its traffic.
        grid = np.linspace(-5, 5, 201)
        prior = (1 + grid**2 / EFFECT_DEGREES_OF_FREEDOM) ** -3
        multiple = np.exp(grid * np.sqrt(self._spread[0] + OTHER_SD**2) - effect[:, None])
        gain = multiple * (evidence[:, None] - precision[:, None] * multiple / 2)
        # A precise estimate can fall between the grid's points.
        gain[:, 100] = np.maximum(gain[:, 100], evidence - precision / 2 - 20)
        odds_live = np.exp(np.clip(gain, -50, 50)) @ (prior / prior.sum())
        share = USUAL_DEAD_SHARE
        for _ in range(20):
            dead = share / (share + (1 - share) * odds_live)
            share = (dead.sum() + USUAL_DEAD_SHARE * DEAD_SHARE_DOUBT) / (
                len(dead) + DEAD_SHARE_DOUBT
            )
        return dead[station]


def _log_amounts(airings: Airings) -> tuple[list[str], Floats]:
    """Centred logs, with gaps filled from the airing's station and its other amounts."""
    names = [name for name, values in airings.amounts.items() if (values > 0).any()]
    known = np.array([airings.amounts[name] > 0 for name in names]).reshape(-1, len(airings))
    usual, own = np.zeros(known.shape), np.zeros(known.shape)
    for row, name in enumerate(names):
        logs = np.log(np.where(known[row], airings.amounts[name], 1))
        # A token price or a mistyped audience must not set the scale of the rest.
        logs = np.clip(logs - np.median(logs[known[row]]), -5, 5)
        usual[row] = group_mean(airings.station, logs, known[row].astype(float))
        own[row] = (logs - usual[row]) * known[row]
    filled = own.copy()
    for row in range(len(names)):
        others = np.delete(own, row, axis=0).T
        seen = others[known[row]]
        slopes = np.linalg.solve(
            seen.T @ seen + np.eye(len(names) - 1), seen.T @ own[row, known[row]]
        )
        filled[row, ~known[row]] = others[~known[row]] @ slopes
    return names, (usual + filled).T


def _factors(airings: Airings) -> list[sparse.csr_array]:
    """Indicator columns for the stations, then for the other dimensions while there is room."""
    factors = [_indicators(airings.station, MOST_STATIONS, 1)]
    for name, codes in airings.labels.items():
        room = min(MOST_VALUES, MOST_EFFECTS - sum(each.shape[1] for each in factors))
        if name != "station" and np.ptp(codes) > 0 and len(factors) < MOST_DIMENSIONS:
            columns = _indicators(codes, room, 2)
            if columns.shape[1]:
                factors.append(columns)
    return factors


def _indicators(codes: Ints, most: int, fewest_airings: int) -> sparse.csr_array:
    counts = np.bincount(codes[codes >= 0], minlength=1)
    kept = np.argsort(-counts, kind="stable")[:most]
    kept = kept[counts[kept] >= fewest_airings]
    column = np.full(len(counts) + 1, -1)
    column[kept] = np.arange(len(kept))
    rows = np.flatnonzero(column[codes] >= 0)
    entries = (np.ones(len(rows)), (rows, column[codes[rows]]))
    return sparse.csr_array(entries, shape=(len(codes), len(kept)))
