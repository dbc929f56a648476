"""What a unit of spend is expected to yield on each station that a brand has bought.

The log yield is normal about a regression on the other evidence. A station's own results then pull
it as far as their number warrants. The fit is by expectation propagation: each station's exact
likelihood is stood in for by the normal one that has the same effect on its posterior.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import ndtri

STATION_SDS = np.geomspace(0.03, 3, 24)
STEPS = np.linspace(-7, 7, 141)
ROUNDS = 12
# A brand's total must be this many standard errors above zero for its stations to be compared.
MIN_TOTAL_Z = 2.0
COSTS = ("cost_per_response", "cost_per_response_lower", "cost_per_response_upper")
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("brand", "station", "response_type")),
        *((name, pa.float64()) for name in (*COSTS, "brand_cost_per_response")),
        ("uses_lift", pa.bool_()),
    ]
)


@dataclass(frozen=True)
class Results:
    """Responses counted or measured for a spend. `sd` is the doubt beyond the chance of a count."""

    cost: np.ndarray
    responses: np.ndarray
    sd: np.ndarray
    is_count: bool

    @property
    def variance(self) -> np.ndarray:
        return self.sd**2 + np.maximum(self.responses, 0)

    @property
    def is_measurable(self) -> bool:
        return bool(self.responses.sum() > MIN_TOTAL_Z * np.sqrt(self.variance.sum()))

    def log_likelihood(self, log_yields: np.ndarray) -> np.ndarray:
        expected = self.cost[:, None] * np.exp(log_yields)
        responses, doubt = self.responses[:, None], self.sd[:, None] ** 2
        if self.is_count:
            dispersion = 1 + doubt / np.maximum(responses, 1)
            return (responses * np.log(expected) - expected) / dispersion
        return -((responses - expected) ** 2) / (2 * np.maximum(self.variance, 1)[:, None])


def fit_yields(results: Results, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a grid of log yields for each station, and the chance of each."""
    usual = np.log(results.responses.sum() / results.cost.sum())
    design = np.column_stack([np.full(len(features), 2.0), features])
    floor = np.maximum(results.responses, 0.5)
    precision = floor**2 / (results.variance + 0.5)
    pull = precision * (np.log(floor / results.cost) - usual)
    for _ in range(ROUNDS):
        prior_mean, prior_variance = _from_the_others(design, pull / precision, 1 / precision)
        variance = 1 / (1 / prior_variance + precision)
        mean = variance * (prior_mean / prior_variance + pull)
        grid = mean[:, None] + np.sqrt(variance)[:, None] * STEPS
        logs = results.log_likelihood(usual + grid)
        logs -= (grid - prior_mean[:, None]) ** 2 / (2 * prior_variance[:, None])
        chances = np.exp(logs - logs.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        mean = (chances * grid).sum(axis=1)
        variance = np.maximum((chances * (grid - mean[:, None]) ** 2).sum(axis=1), variance / 100)
        new_precision = np.maximum(1 / variance - 1 / prior_variance, 0.01)
        new_pull = mean * (new_precision + 1 / prior_variance) - prior_mean / prior_variance
        precision, pull = (precision + new_precision) / 2, (pull + new_pull) / 2
    return usual + grid, chances


def _from_the_others(
    design: np.ndarray, estimates: np.ndarray, noise: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Predict each station's log yield from all the others. Coefficients are a priori N(0, 1)."""
    means, variances, likelihoods = [], [], []
    for sd in STATION_SDS:
        weights = 1 / (noise + sd**2)
        weighted = design * weights[:, None]
        information = np.eye(design.shape[1]) + weighted.T @ design
        solved = np.linalg.solve(information, weighted.T)
        pulls = weights * estimates - weighted @ (solved @ estimates)
        own = weights - np.einsum("ij,ji->i", weighted, solved)
        means.append(estimates - pulls / own)
        variances.append(np.maximum(1 / own - noise, sd**2))
        joint = np.log(weights).sum() - np.linalg.slogdet(information)[1] - estimates @ pulls
        # The spread between stations is a priori half-normal. The station's own term is removed.
        likelihoods.append((joint - np.log(own) + pulls**2 / own - sd**2) / 2 + np.log(sd))
    chances = np.exp(likelihoods - np.max(likelihoods, axis=0))
    chances /= chances.sum(axis=0)
    mean = (chances * means).sum(axis=0)
    return mean, (chances * (variances + (means - mean) ** 2)).sum(axis=0)


def expected_costs(evidence: pa.Table, interval_level: float) -> pa.Table:
    """Return a row for each station whose cost per order, or failing that per session, is known."""
    tables = [SCHEMA.empty_table()]
    frame = evidence.to_pandas().sort_values("station")
    frame["lift_sd"] = frame["lift_margin"] / ndtri((1 + interval_level) / 2)
    for brand, stations in frame.groupby("brand"):
        match = stations["match_score"].astype(float)
        features = (match - match.mean()).fillna(0).to_frame()
        estimate = None
        for response_type, column in (("session", "lift"), ("order", "orders")):
            rows = stations[(stations[f"{column}_cost"] > 0) & stations[column].notna()]
            cost, responses, sd = rows[[f"{column}_cost", column, f"{column}_sd"]].to_numpy(float).T
            results = Results(cost, responses, np.nan_to_num(sd), is_count=column == "orders")
            if results.is_measurable:
                grid, chances = fit_yields(results, features.loc[rows.index].to_numpy())
                if column == "lift":
                    log_yields = pd.Series((grid * chances).sum(axis=1), rows.index)
                    features["lift"] = log_yields - log_yields.mean()
                estimate = _costs(grid, chances, interval_level).set_axis(rows.index)
                if column == "lift":
                    estimate = _no_surer_than_lift(estimate, rows)
                estimate = estimate.assign(
                    brand=brand,
                    station=rows["station"],
                    response_type=response_type,
                    brand_cost_per_response=cost.sum() / responses.sum(),
                    uses_lift=stations["lift_cost"].gt(0) & ("lift" in features),
                )
                features = features.fillna(0)
        if estimate is not None:
            tables.append(pa.Table.from_pandas(estimate, SCHEMA, preserve_index=False))
    return pa.concat_tables(tables)


def _costs(grid: np.ndarray, chances: np.ndarray, interval_level: float) -> pd.DataFrame:
    shares = np.array([1 + interval_level, 1 - interval_level]) / 2
    below = chances.cumsum(axis=1) - chances / 2
    bounds = np.array([np.interp(shares, *pair) for pair in zip(below, grid, strict=True)])
    typical = np.array([np.interp(0.5, *pair) for pair in zip(below, grid, strict=True)])
    expected = np.clip(np.log((np.exp(grid) * chances).sum(axis=1)), typical, bounds[:, 0])
    return pd.DataFrame(np.exp(-np.column_stack([expected, bounds])), columns=list(COSTS))


def _no_surer_than_lift(costs: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Lift is already pooled across stations, so pooling it again must not narrow its interval."""
    for name, sign, widest in zip(COSTS[1:], (1, -1), (np.fmin, np.fmax), strict=True):
        sessions = rows["lift"] + sign * rows["lift_margin"]
        costs[name] = widest(costs[name], rows["lift_cost"] / sessions.where(sessions > 0))
    return costs
