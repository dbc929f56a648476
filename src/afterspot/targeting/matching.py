"""Matches each brand with the stations, and again with its own results on each one held out."""

from dataclasses import dataclass, replace

import numpy as np

from afterspot.targeting.cells import means
from afterspot.targeting.directions import Direction, Directions, Evidence
from afterspot.targeting.disparity import Disparity
from afterspot.targeting.factors import Factors
from afterspot.targeting.scores import (
    Cohorts,
    Scores,
    closeness_scores,
    form_cohorts,
    is_describable,
    linear_scores,
)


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
        self.directions = Directions(evidence, self.cohorts)
        self.factors = Factors.find(
            self.cohorts.pool, self.cohorts.means, self.cohorts.linked_counts, evidence.spread
        )

    def _cohorts(self, is_counted: np.ndarray) -> Cohorts:
        given = self.evidence
        return form_cohorts(given.cells, is_counted, given.audiences, given.spread, given.scored)

    def _or_supplied(self, linked: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(linked), self.evidence.audiences.z, linked)

    def match(self, brand: int) -> Match | None:
        """Return None for a brand with too few buyers to describe, or with no station to match."""
        given = self.evidence
        profile = given.published_brands[brand]
        if not np.isfinite(profile[given.scored]).any() or not self.cohorts.is_seen.any():
            return None
        direction = self.directions.of(brand)
        return Match(
            direction.method if direction else "closeness",
            self.directions.buyer_count(brand),
            self.disparity.between(profile, self.stations),
            self._score(self.cohorts, direction, profile),
            direction.weights if direction else None,
            self._hold_out(brand, direction),
        )

    def _score(self, cohorts: Cohorts, direction: Direction | None, profile: np.ndarray) -> Scores:
        given = self.evidence
        if direction:
            weights, variance = direction.weights, direction.variance
            return linear_scores(cohorts, given.spread, self.factors, weights, variance)
        return closeness_scores(cohorts, given.spread, np.nan_to_num(profile[..., given.scored]))

    def _hold_out(self, brand: int, direction: Direction | None) -> HeldOut | None:
        cells = self.evidence.cells
        is_own = cells.bought[:, brand]
        design, cohorts = "other_audiences", self._cohorts(~is_own)
        # Where others describe too few of the brand's stations, its past must predict its future.
        is_own_station = (cells.by_station(brand, cells.customers) > 0) & self.cohorts.is_seen
        if 2 * (cohorts.is_seen & is_own_station).sum() < is_own_station.sum():
            design, cohorts = "earlier_buyers", self._cohorts(~is_own | cells.is_early)
        if not cohorts.is_seen.any():
            return None
        buyers, elsewhere = self.directions.buyers(brand), self.directions.elsewhere(brand)
        profiles = means(*elsewhere)
        if direction:
            direction = replace(direction, weights=direction.held_out)
        score = self._score(cohorts, direction, profiles).value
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
