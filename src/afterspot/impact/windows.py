"""What a CausalImpact engine takes and gives."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Windows:
    """A batch of windows laid end to end, with no missing values.

    Window `i` owns rows `offsets[i]:offsets[i + 1]`. The first `pre_bins` of them are its
    pre-period, over which the response and each control vary, and the rest are its post-period.
    Its controls are the first `control_counts[i]` columns of `controls`.
    """

    pre_bins: int
    offsets: NDArray[np.int64]
    response: NDArray[np.float64]
    controls: NDArray[np.float64]
    control_counts: NDArray[np.int64]

    def partitions(self, size: int) -> list["Windows"]:
        """Cut the batch into batches of at most `size` windows. An empty batch gives itself."""
        parts = []
        for first in range(0, len(self.control_counts), size):
            offsets = self.offsets[first : first + size + 1]
            rows = slice(offsets[0], offsets[-1])
            counts = self.control_counts[first : first + size]
            parts.append(
                Windows(
                    self.pre_bins,
                    offsets - offsets[0],
                    self.response[rows],
                    self.controls[rows],
                    counts,
                )
            )
        return parts or [self]


@dataclass(frozen=True)
class Forecast:
    """The counterfactual, as a posterior prediction of the response.

    `mean`, `lower` and `upper` hold each post-period row of the batch, in order. The `total_`
    arrays hold each window's sum over its post-period.
    """

    mean: NDArray[np.float64]
    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    total_mean: NDArray[np.float64]
    total_sd: NDArray[np.float64]
    total_lower: NDArray[np.float64]
    total_upper: NDArray[np.float64]

    @classmethod
    def joined(cls, parts: list["Forecast"]) -> "Forecast":
        return cls(
            *(
                np.concatenate([getattr(part, field.name) for part in parts])
                for field in fields(cls)
            )
        )
