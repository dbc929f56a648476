"""Finds each brand's direction: the weights that turn a station's profile into its score.

With a `population`, they tell the buyers from it. Without one, the other customers show only how a
brand's buyers differ from the rest. What all buyers share is then learnt from the stations'
results or, failing that, from the gap between the buyers and the supplied audiences.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from afterspot.targeting import MIN_CUSTOMERS
from afterspot.targeting.cells import Cells, means
from afterspot.targeting.performance import MIN_STATIONS, Performance
from afterspot.targeting.pooling import USUAL_QUIRK, Pooled
from afterspot.targeting.scores import Audiences, Cohorts, complete_profiles
from afterspot.targeting.taste import STATION_VARIANCE, Spread, Taste

# With no population, the log likelihood ratio at which a taste counts as found.
MIN_EVIDENCE = 4.0

# The sum and the count of the known values of each demographic.
Totals = tuple[np.ndarray, np.ndarray]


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
class Direction:
    """`held_out` has a row per station: the weights as fitted without the brand's buyers on it."""

    method: str
    weights: np.ndarray
    held_out: np.ndarray
    # The variance that doubt about the weights adds to each profile's score.
    variance: Callable[[np.ndarray], np.ndarray]

    def __add__(self, other: "Direction") -> "Direction":
        return Direction(
            f"{self.method}+{other.method}",
            self.weights + other.weights,
            self.held_out + other.held_out,
            lambda profiles: self.variance(profiles) + other.variance(profiles),
        )


class Directions:
    def __init__(self, evidence: Evidence, cohorts: Cohorts) -> None:
        self.evidence, self.cohorts = evidence, cohorts
        self.everyone = self._totals(evidence.cells.is_first)
        self.customer_count = evidence.cells.customers[evidence.cells.is_first].sum()

    def of(self, brand: int) -> Direction | None:
        """Return None if nothing gives a contrast with the brand's buyers."""
        if self.evidence.population_size is not None:
            return self._fit("propensity", brand, 0.0, 0.0, 1 / self.evidence.population_size)[0]
        contrast = self._against_customers(brand)
        if contrast is None:
            return self._shared or self._against_audiences(brand)
        cells = self.evidence.cells
        buyer_count = cells.customers[cells.is_first & cells.bought.any(axis=1)].sum()
        # Customers who mostly bought nothing are as good as a population, and hide no taste.
        if 2 * buyer_count < self.customer_count or self._shared is None:
            return contrast
        return contrast + self._shared

    def buyers(self, brand: int) -> Totals:
        cells = self.evidence.cells
        return self._totals(cells.bought[:, brand] & cells.is_first)

    def elsewhere(self, brand: int) -> Totals:
        """A row per station: the brand's buyers, less those on that station."""
        cells, (sums, counts) = self.evidence.cells, self.buyers(brand)
        return (
            sums - cells.by_station(brand, cells.sums),
            counts - cells.by_station(brand, cells.counts),
        )

    def _totals(self, is_counted: np.ndarray) -> Totals:
        cells = self.evidence.cells
        return cells.sums[is_counted].sum(axis=0, dtype=float), cells.counts[is_counted].sum(axis=0)

    def buyer_count(self, brand: int) -> int:
        cells = self.evidence.cells
        return int(cells.customers[cells.bought[:, brand] & cells.is_first].sum())

    def _fit(
        self,
        method: str,
        brand: int,
        reference: np.ndarray | float,
        held_out_reference: np.ndarray | float,
        reference_share: float,
    ) -> tuple[Direction, float]:
        """Contrast the buyers with a reference. Return the evidence that they differ, too.

        `reference_share` is what the reference adds to the gap's sampling variance, as a share of
        one customer's.
        """
        given, count = self.evidence, self.buyer_count(brand)
        gap = np.nan_to_num(means(*self.buyers(brand))[given.scored] - reference)
        gaps = np.nan_to_num(means(*self.elsewhere(brand))[:, given.scored] - held_out_reference)
        concentration = ((given.cells.by_station(brand, given.cells.customers) / count) ** 2).sum()
        taste = Taste.fit(given.spread, gap, 1 / count + reference_share, concentration)
        direction = Direction(method, taste.weights(gap), taste.weights(gaps), taste.variance)
        return direction, taste.evidence

    def _against_customers(self, brand: int) -> Direction | None:
        count = self.buyer_count(brand)
        if min(count, self.customer_count - count) < MIN_CUSTOMERS:
            return None
        kept = (
            everyone - bought + left
            for everyone, bought, left in zip(
                self.everyone, self.buyers(brand), self.elsewhere(brand), strict=True
            )
        )
        scored = self.evidence.scored
        references = means(*self.everyone)[scored], means(*kept)[:, scored]
        # The buyers are part of this reference, which makes their gap from it less noisy.
        direction, evidence = self._fit("propensity", brand, *references, -1 / self.customer_count)
        return direction if evidence >= MIN_EVIDENCE else None

    def _against_audiences(self, brand: int) -> Direction | None:
        """The average of many stations' audiences stands in for people at large."""
        given = self.evidence
        supplied = given.audiences.z[:, given.scored]
        supplied = supplied[np.isfinite(supplied).any(axis=1)]
        if len(supplied) < MIN_STATIONS:
            return None
        average = complete_profiles(supplied, given.spread)[0].mean(axis=0)
        share = STATION_VARIANCE / len(supplied)
        direction, evidence = self._fit("audiences", brand, average, average, share)
        return direction if evidence >= MIN_EVIDENCE else None

    @cached_property
    def _shared(self) -> Direction | None:
        """What makes a station bring more buyers than its airtime and its brands would suggest."""
        cells, pool = self.evidence.cells, self.cohorts.pool
        pooled = Pooled(pool, STATION_VARIANCE, USUAL_QUIRK * STATION_VARIANCE)
        _, profiles = pooled.effects(self.cohorts.means)
        buyers, expected = np.zeros((2, pool.station_count))
        for brand, airtime in enumerate(self.evidence.airtime):
            is_aired = (airtime > 0) & pool.is_seen
            own = cells.by_station(brand, cells.customers) * is_aired
            if own.any():
                contrast = self._against_customers(brand)
                appeal = np.exp(profiles @ contrast.weights) if contrast else 1.0
                exposure = np.where(is_aired, airtime * appeal, 0)
                buyers += own
                expected += exposure * own.sum() / exposure.sum()
        fitted = Performance.fit(profiles, buyers, expected)
        if fitted is None or fitted.evidence < MIN_EVIDENCE:
            return None
        return Direction("performance", fitted.weights, fitted.held_out, fitted.variance)
