"""Scores every station for one brand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from afterspot.targeting import MIN_CUSTOMERS
from afterspot.targeting.cells import NONE, Cells, add_up, group_by, means
from afterspot.targeting.factors import Factors
from afterspot.targeting.pooling import Pool, Pooled
from afterspot.targeting.taste import STATION_VARIANCE, Spread

# A supplied profile of unstated size is trusted as much as one of this many buyers.
USUAL_AUDIENCE_SIZE = 1_000
# Unlinked buyers came by other routes, so a brand's count for no more than this many linked ones.
UNLINKED_WORTH = 50
# Buying is never exactly log-linear, and buyers differ between stations a little less than viewers
# do. Both stretch or squeeze a whole score, by a share that no amount of data reduces.
SCALE_DOUBT = 0.15


@dataclass(frozen=True)
class Audiences:
    """The profiles that the user supplied: a row per station, all NaN where there is none."""

    z: np.ndarray
    sizes: np.ndarray


@dataclass(frozen=True)
class Cohorts:
    """Groups that describe a station: its buyers of one set of brands, or its supplied audience."""

    pool: Pool
    means: np.ndarray
    linked_counts: np.ndarray
    linked_profiles: np.ndarray
    linked_known: np.ndarray

    @property
    def is_seen(self) -> np.ndarray:
        return self.pool.is_seen

    def by_station(self) -> tuple[np.ndarray, np.ndarray]:
        """Each station's plain mean, and the number of buyers that it is worth."""
        pool = self.pool
        sizes = pool.by_station(1 / pool.noise)
        totals = pool.by_station(self.means / pool.noise[:, None])
        return totals / np.where(sizes > 0, sizes, np.nan)[:, None], sizes


@dataclass(frozen=True)
class Scores:
    """A value per station, NaN where nothing describes it."""

    value: np.ndarray
    variance: np.ndarray
    # How much having bought each brand adds to a customer's score.
    brand_effects: np.ndarray | None = None


def form_cohorts(
    cells: Cells, is_counted: np.ndarray, audiences: Audiences, spread: Spread, scored: np.ndarray
) -> Cohorts:
    """Group the cells that are counted, on the demographics that are `scored`."""
    station_count = len(cells.station_names)
    station = np.where(is_counted, cells.station, NONE)
    known = add_up(cells.counts, station, station_count)
    profiles = means(add_up(cells.sums, station, station_count), known)
    is_shown = np.isfinite(profiles[:, scored])
    station[~np.append(is_shown.any(axis=1), False)[station]] = NONE
    # Buyers with no link go in as one more station. All brands share it, so it shows how brands
    # differ even if they have no real station in common.
    is_unlinked = is_counted & (cells.station == NONE) & cells.bought.any(axis=1)
    unlinked = np.bincount(cells.kind, cells.customers * is_unlinked)
    station[is_unlinked & (unlinked[cells.kind] >= MIN_CUSTOMERS)] = station_count
    is_shown = np.vstack([is_shown, np.ones(scored.sum(), bool)])

    _, first = np.unique(cells.kind, return_index=True)
    group, keys = group_by(station, cells.kind)
    customers = add_up(cells.customers, group, len(keys))
    sums, counts = (
        add_up(values, group, len(keys))[:, scored] * is_shown[keys[:, 0]]
        for values in (cells.sums, cells.counts)
    )
    # A missing value counts as typical of the same brands' buyers, and known ones are scaled up.
    kind_sums, kind_counts = (add_up(values, keys[:, 1], len(first)) for values in (sums, counts))
    typical = (kind_sums / np.maximum(kind_counts, 1))[keys[:, 1]]
    linked = typical + (sums - counts * typical) / customers[:, None] / spread.known_share

    supplied = np.flatnonzero(np.isfinite(audiences.z[:, scored]).any(axis=1))
    completed, unexplained = complete_profiles(audiences.z[supplied][:, scored], spread)
    sizes = np.where(audiences.sizes > 0, audiences.sizes, USUAL_AUDIENCE_SIZE)[supplied]
    homes = np.where(keys[:, 0] == station_count, NONE, keys[:, 0])
    sources = block_diag(
        np.ones((len(supplied), 1)), np.column_stack([homes == NONE, homes != NONE])
    )
    brands = np.pad(cells.bought[first[keys[:, 1]]], ((len(supplied), 0), (0, 0)))
    noise = np.concatenate(
        [1 / sizes + unexplained, 1 / customers + (homes == NONE) / UNLINKED_WORTH]
    )
    return Cohorts(
        Pool(np.concatenate([supplied, homes]), sources, brands, noise, station_count),
        np.concatenate([completed, linked]),
        add_up(customers, homes, station_count),
        profiles,
        known,
    )


def complete_profiles(profiles: np.ndarray, spread: Spread) -> tuple[np.ndarray, np.ndarray]:
    """Predict what supplied profiles lack from what they give. Return the doubt that adds, too."""
    covariance = spread.covariance
    completed, unexplained = profiles.copy(), np.zeros(len(profiles))
    patterns, pattern = np.unique(np.isfinite(profiles), axis=0, return_inverse=True)
    for index, is_given in enumerate(patterns):
        rows = pattern == index
        slopes = np.linalg.solve(covariance[is_given][:, is_given], covariance[is_given])
        completed[rows] = profiles[rows][:, is_given] @ slopes
        explained = (slopes * covariance[is_given]).sum() / covariance.trace()
        unexplained[rows] = STATION_VARIANCE * max(1 - explained, 0)
    return completed, unexplained


def linear_scores(
    cohorts: Cohorts,
    spread: Spread,
    factors: Factors,
    weights: np.ndarray,
    weight_variance: Callable[[np.ndarray], np.ndarray],
) -> Scores:
    """The log of each station's expected response rate over the average station's.

    `weights` is one row for all stations, or a row for each.
    """
    usual = np.atleast_2d(weights).mean(axis=0)
    values = cohorts.means @ factors.filters
    remainder = cohorts.means - values @ factors.loadings
    rest = usual - factors.filters @ (factors.loadings @ usual)
    rest_variance = max(rest @ spread.noise @ rest, 1e-18)
    pooled = Pooled.fit(cohorts.pool, remainder @ usual / np.sqrt(rest_variance))
    brands, stations = pooled.effects(remainder)
    variance = rest_variance * pooled.station_variances()
    for factor, loading, fitted in zip(values.T, factors.loadings, factors.variances, strict=True):
        pooled = Pooled(cohorts.pool, *fitted)
        of_brands, of_stations = pooled.effects(factor[:, None])
        brands, stations = brands + of_brands * loading, stations + of_stations * loading
        variance += (loading @ usual) ** 2 * pooled.station_variances()
    stations -= stations[cohorts.is_seen].mean(axis=0)
    value = np.where(cohorts.is_seen, (stations * weights).sum(axis=1), np.nan)
    variance += weight_variance(stations) + (SCALE_DOUBT * value) ** 2
    return Scores(value, variance, brands @ usual)


def closeness_scores(cohorts: Cohorts, spread: Spread, buyers: np.ndarray) -> Scores:
    """How much nearer than average each audience is to the buyers, in mean squared z-score.

    This is for a brand with nobody to contrast its buyers with. The distance that sampling alone
    would give is taken off, so that a small station is not judged by its noise.
    """
    pool, is_seen = cohorts.pool, cohorts.is_seen
    profiles, sizes = cohorts.by_station()
    gaps, sizes, width = (profiles - buyers)[is_seen], sizes[is_seen], profiles.shape[1]
    distances = ((gaps**2).sum(axis=1) - spread.noise.trace() / sizes) / width
    squared_noise = (spread.noise**2).sum()
    signal = np.einsum("ij,ij->i", gaps @ spread.noise, gaps) - squared_noise / sizes
    usual_signal = max(np.average(signal, weights=sizes), 0)
    noise = (2 * squared_noise / sizes**2 + 4 * usual_signal / sizes) / width**2
    shrunk, variance = shrink(distances, noise)
    value, variances = np.full((2, pool.station_count), np.nan)
    value[is_seen], variances[is_seen] = shrunk.mean() - shrunk, variance
    return Scores(value, variances)


def shrink(estimates: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pull noisy estimates to their mean as far as their spread warrants. Return variances too."""
    noise = np.maximum(noise, 1e-18)
    priors = np.geomspace(1e-4, 10, 40)[:, None] * (estimates.var() + np.median(noise))
    weights = 1 / (priors + noise)
    centres = (weights @ estimates / weights.sum(axis=1))[:, None]
    deviances = (weights * (estimates - centres) ** 2 - np.log(weights)).sum(axis=1)
    deviances += np.log(weights.sum(axis=1)) - np.log(priors[:, 0])
    chances = np.exp((deviances.min() - deviances) / 2)
    chances /= chances.sum()
    shrunk = centres + priors * weights * (estimates - centres)
    mean = chances @ shrunk
    return mean, chances @ (priors * weights * noise + (shrunk - mean) ** 2)


def is_describable(counts: np.ndarray) -> np.ndarray:
    return (counts == 0) | (counts >= MIN_CUSTOMERS)
