"""Matches each brand with the stations, and again with its own results on each one held out."""

from dataclasses import dataclass

import numpy as np

from afterspot.targeting import MIN_CUSTOMERS
from afterspot.targeting.cells import NONE, Cells, add_up, means
from afterspot.targeting.disparity import Disparity
from afterspot.targeting.factors import Factors
from afterspot.targeting.performance import Performance
from afterspot.targeting.scores import (
    Audiences,
    Cohorts,
    Scores,
    closeness_scores,
    form_cohorts,
    is_describable,
    linear_scores,
)
from afterspot.targeting.taste import Spread, Taste

# With no population, the log likelihood ratio at which a taste counts as found.
MIN_EVIDENCE = 4.0


@dataclass(frozen=True)
class Evidence:
    """Everything that matches rest on. `scored` marks the demographics in the match score."""

    cells: Cells
    audiences: Audiences
    spread: Spread
    scored: np.ndarray
    # The size of the population sample, or None if the customers are the reference.
    population_size: float | None
    published_brands: np.ndarray
    published_stations: np.ndarray
    published_station_counts: np.ndarray
    # By brand and station, the impressions, cost or number of the airings that carried a key.
    airtime: np.ndarray


@dataclass(frozen=True)
class HeldOut:
    """`is_shown` is false where a score differs from the full one by only a few customers."""

    design: str
    disparity: np.ndarray
    score: np.ndarray
    sample_sizes: np.ndarray
    is_shown: np.ndarray


@dataclass(frozen=True)
class Match:
    """One brand's results, by station. `weights` is None for a score by closeness."""

    method: str
    buyer_count: int
    disparity: np.ndarray
    scores: Scores
    weights: np.ndarray | None
    held_out: HeldOut | None


class Matcher:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        cells = evidence.cells
        self.cohorts = self._cohorts(np.ones(len(cells.station), bool))
        # A profile within a few customers of the published one would give those few away.
        is_apart = is_describable(self.cohorts.linked_known - evidence.published_station_counts)
        is_apart |= evidence.published_station_counts == 0
        linked = np.where(is_apart, self.cohorts.linked_profiles, evidence.published_stations)
        self.stations = self._or_supplied(linked)
        self.disparity = Disparity.over_pairs(evidence.published_brands, self.stations)
        self.everyone = self._totals(cells.is_first)
        self.factors = Factors.find(
            self.cohorts.pool, self.cohorts.means, self.cohorts.linked_counts, evidence.spread
        )

    def _cohorts(self, is_counted: np.ndarray) -> Cohorts:
        given = self.evidence
        return form_cohorts(given.cells, is_counted, given.audiences, given.spread, given.scored)

    def _or_supplied(self, linked: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(linked), self.evidence.audiences.z, linked)

    def _totals(self, is_counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cells = self.evidence.cells
        return cells.sums[is_counted].sum(axis=0, dtype=float), cells.counts[is_counted].sum(axis=0)

    def match(self, brand: int) -> Match | None:
        """Return None for a brand with too few buyers to describe, or with no station to match."""
        given, cells = self.evidence, self.evidence.cells
        profile = given.published_brands[brand]
        if not np.isfinite(profile[given.scored]).any() or not self.cohorts.is_seen.any():
            return None
        is_buyer = cells.bought[:, brand] & cells.is_first
        buyer_count = int(cells.customers[is_buyer].sum())
        buyers = self._totals(is_buyer)
        gap = self._gap(buyers, buyers)
        taste = self._taste(brand, gap, buyer_count) or self._performance(brand)
        method, weights = "closeness", None
        if isinstance(taste, Taste):
            method, weights = "propensity", taste.weights(gap)
        elif taste:
            method, weights = "performance", taste.weights
        return Match(
            method,
            buyer_count,
            self.disparity.between(profile, self.stations),
            self._score(self.cohorts, taste, weights, profile),
            weights,
            self._hold_out(brand, buyers, taste),
        )

    def _gap(self, kept: tuple[np.ndarray, ...], buyers: tuple[np.ndarray, ...]) -> np.ndarray:
        """The gap from the reference of the buyers who are kept."""
        gap = means(*kept)
        if self.evidence.population_size is None:
            sums, counts = (
                everyone - bought + left
                for everyone, bought, left in zip(self.everyone, buyers, kept, strict=True)
            )
            gap = gap - means(sums, counts)
        return np.nan_to_num(gap[..., self.evidence.scored])

    def _taste(self, brand: int, gap: np.ndarray, buyer_count: int) -> Taste | None:
        given = self.evidence
        concentration = ((self._own_buyers(brand, given.cells.customers) / buyer_count) ** 2).sum()
        if given.population_size is not None:
            sampling_share = 1 / buyer_count + 1 / given.population_size
            return Taste.fit(given.spread, gap, sampling_share, concentration)
        customer_count = given.cells.customers[given.cells.is_first].sum()
        if customer_count - buyer_count < MIN_CUSTOMERS:
            return None
        taste = Taste.fit(given.spread, gap, 1 / buyer_count - 1 / customer_count, concentration)
        return taste if taste.evidence >= MIN_EVIDENCE else None

    def _own_buyers(self, brand: int, values: np.ndarray) -> np.ndarray:
        """Sum `values` over the brand's buyers on each station."""
        cells = self.evidence.cells
        station = np.where(cells.bought[:, brand], cells.station, NONE)
        return add_up(values, station, len(cells.station_names))

    def _performance(self, brand: int) -> Performance | None:
        buyers = self._own_buyers(brand, self.evidence.cells.customers)
        fitted = Performance.fit(self.cohorts.by_station()[0], buyers, self.evidence.airtime[brand])
        return fitted if fitted and fitted.evidence >= MIN_EVIDENCE else None

    def _score(
        self,
        cohorts: Cohorts,
        taste: Taste | Performance | None,
        weights: np.ndarray | None,
        profile: np.ndarray,
    ) -> Scores:
        given = self.evidence
        if taste and weights is not None:
            return linear_scores(cohorts, given.spread, self.factors, weights, taste.variance)
        return closeness_scores(cohorts, given.spread, np.nan_to_num(profile[..., given.scored]))

    def _hold_out(
        self, brand: int, buyers: tuple[np.ndarray, np.ndarray], taste: Taste | Performance | None
    ) -> HeldOut | None:
        cells = self.evidence.cells
        is_own = cells.bought[:, brand]
        design, cohorts = "other_audiences", self._cohorts(~is_own)
        # Where others describe too few of the brand's stations, its past must predict its future.
        is_own_station = (self._own_buyers(brand, cells.customers) > 0) & self.cohorts.is_seen
        if 2 * (cohorts.is_seen & is_own_station).sum() < is_own_station.sum():
            design, cohorts = "earlier_buyers", self._cohorts(~is_own | cells.is_early)
        if not cohorts.is_seen.any():
            return None
        elsewhere = tuple(
            total - self._own_buyers(brand, values)
            for total, values in zip(buyers, (cells.sums, cells.counts), strict=True)
        )
        profiles = means(*elsewhere)
        if isinstance(taste, Taste):
            weights: np.ndarray | None = taste.weights(self._gap(elsewhere, buyers))
        else:
            weights = taste.held_out if taste else None
        score = self._score(cohorts, taste, weights, profiles).value
        disparity = self.disparity.between(profiles, self._or_supplied(cohorts.linked_profiles))
        is_shown = is_describable(self.cohorts.linked_known - cohorts.linked_known)
        is_shown &= is_describable(buyers[1] - elsewhere[1])
        return HeldOut(
            design,
            disparity,
            np.where(np.isfinite(disparity), score, np.nan),
            cohorts.linked_counts,
            np.asarray(is_shown.all(axis=1)),
        )
