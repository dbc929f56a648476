"""Which markets are alike, by L1 distance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from afterspot.geo.panel import Floats, Panel

HISTORY_DAYS = 84
MOST_MARKETS_BY_HISTORY = 1_000


@dataclass(frozen=True)
class Profiles:
    """A row of features per market, NaN where unknown. Markets are in name order."""

    markets: tuple[str, ...]
    features: Floats

    @cached_property
    def rows(self) -> dict[str, int]:
        return {market: row for row, market in enumerate(self.markets)}

    def nearest(self, market: str) -> Iterator[tuple[str, float]]:
        """Yield the other markets, closest first, with the mean absolute difference from each."""
        if market not in self.rows:
            return
        own = self.features[self.rows[market]]
        differences = np.abs(self.features - own)
        shared = (~np.isnan(differences)).sum(axis=1)
        distances = np.nansum(differences, axis=1) / np.maximum(shared, 1)
        # A market would otherwise look close just because little is known of it.
        comparable = (shared > 0) & (2 * shared >= (~np.isnan(own)).sum())
        for row in np.argsort(distances.round(12), kind="stable"):
            if comparable[row] and self.markets[row] != market:
                yield self.markets[row], float(distances[row])


NO_PROFILES = Profiles((), np.empty((0, 0)))


def demographic_profiles(markets: Sequence[str], demographics: Floats) -> Profiles:
    """Standardise each demographic over the markets, leaving out those that do not vary."""
    varies = np.array([len(set(column[~np.isnan(column)])) > 1 for column in demographics.T])
    if not varies.any():
        return NO_PROFILES
    kept = demographics[:, varies]
    return Profiles(tuple(markets), (kept - np.nanmean(kept, axis=0)) / np.nanstd(kept, axis=0))


def history_profiles(panel: Panel) -> Profiles:
    """Describe the largest markets by their latest days, each as a multiple of its mean."""
    recent = panel.values[-HISTORY_DAYS:]
    sizes = np.nansum(recent, axis=0) / np.maximum((~np.isnan(recent)).sum(axis=0), 1)
    largest = np.sort(np.argsort(-sizes, kind="stable")[:MOST_MARKETS_BY_HISTORY])
    kept = largest[sizes[largest] > 0]
    return Profiles(tuple(panel.markets[i] for i in kept), (recent[:, kept] / sizes[kept]).T)
