"""The paper's disparity: the L1 distance between two profiles, standardised over all pairs."""

from dataclasses import dataclass

import numpy as np

from afterspot.targeting.cells import mean_of_known


@dataclass(frozen=True)
class Disparity:
    """The mean and spread of each demographic's gap, over all brand-station pairs."""

    mean: np.ndarray
    sd: np.ndarray

    @classmethod
    def over_pairs(cls, brands: np.ndarray, stations: np.ndarray) -> "Disparity":
        count, total, squares = np.zeros((3, stations.shape[1]))
        for brand in brands:
            gaps = np.abs(stations - brand)
            count += np.isfinite(gaps).sum(axis=0)
            total += np.nansum(gaps, axis=0)
            squares += np.nansum(gaps**2, axis=0)
        mean = total / np.maximum(count, 1)
        sd = np.sqrt(np.maximum(squares / np.maximum(count, 1) - mean**2, 0))
        # A gap that is the same for every pair tells none apart, and counts as average.
        return cls(mean, np.where(sd > 1e-5, sd, np.inf))

    def between(self, brand: np.ndarray, stations: np.ndarray) -> np.ndarray:
        return mean_of_known((np.abs(stations - brand) - self.mean) / self.sd, axis=1)
