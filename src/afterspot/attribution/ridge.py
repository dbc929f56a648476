"""Coefficients in blocks, each block with a normal prior whose spread may be learnt."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from afterspot.attribution.arrays import Floats, Ints, sum_by


@dataclass(frozen=True)
class Block:
    """The prior's sd starts at `sd`. It is learnt within the bounds, or fixed without them."""

    size: int
    sd: float
    lowest: float | None = None
    highest: float | None = None
    is_fleeting: bool = False  # its terms each cover so few hours that one burst can move them


class Priors:
    def __init__(self, blocks: list[Block]) -> None:
        self.block = np.repeat(np.arange(len(blocks)), [block.size for block in blocks])
        self.is_fleeting = np.array([block.is_fleeting for block in blocks], bool)[self.block]
        self.starting = np.array([block.sd for block in blocks]) ** 2
        self.variance = self.starting
        self.lowest = np.array([block.lowest or block.sd for block in blocks]) ** 2
        self.highest = np.array([block.highest or block.sd for block in blocks]) ** 2

    @property
    def precision(self) -> Floats:
        return np.asarray(1 / self.variance[self.block])

    def learn(self, coefficients: Floats, covariance: Floats, inertia: float) -> None:
        """Take a step of MacKay's update. `inertia` is the weight left on the present spread."""
        count = len(self.variance)
        determined = sum_by(self.block, (1 - np.diag(covariance) * self.precision).clip(0), count)
        squares = sum_by(self.block, coefficients**2, count)
        # Half an observation of the starting spread keeps a block that is barely seen from zero.
        learnt = (squares + 0.5 * self.starting) / (determined + 0.5)
        blended = learnt ** (1 - inertia) * self.variance**inertia
        self.variance = blended.clip(self.lowest, self.highest)


def invert(information: Floats) -> Floats:
    """Invert a positive definite matrix, or raise `LinAlgError`."""
    factor = linalg.cholesky(information, lower=True, check_finite=False)
    lower = linalg.lapack.dpotri(factor, lower=True)[0]
    return np.asarray(lower + np.tril(lower, -1).T)


def indicators(codes: Ints) -> sparse.csr_array:
    """Return a column for each code that occurs."""
    column = np.unique(codes, return_inverse=True)[1]
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), column)))


def weighted_square(terms: sparse.csr_array, weights: Floats) -> Floats:
    return np.asarray((terms.T @ (sparse.diags_array(weights) @ terms)).toarray())
