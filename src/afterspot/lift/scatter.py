"""How airings scatter about their expected sizes, and what that implies for each one.

An airing's size is its expected size times a multiple. The multiple's distribution is a mixture
of narrow normals, averaged over families that differ in spread, in duds and in runaway successes.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from afterspot.lift.arrays import Floats

MULTIPLES = np.append(0, 1.4 ** np.arange(-8, 13))
COMPONENT_SD = 0.17
SPREADS = (0.1, 0.2, 0.3, 0.4, 0.52, 0.66, 0.82, 1.0, 1.25)
DUD_SHARES = {0.0: 0.6, 0.04: 0.2, 0.12: 0.1, 0.25: 0.06, 0.45: 0.04}
RUNAWAY_SHARES = {0.001: 0.7, 0.02: 0.3}
RUNAWAY_SPREAD = 1.3


@dataclass(frozen=True)
class Scatter:
    """The posterior of the sessions that each airing caused."""

    mean: Floats
    variance: Floats
    dud_probability: Floats
    relative_variance: float  # of the multiple


@cache
def _families() -> tuple[Floats, Floats]:
    """Each family's weights on `MULTIPLES`, with mean one, and its log prior probability."""
    logs = np.log(MULTIPLES[1:])
    families, priors = [], []
    for spread, duds, runaways in product(SPREADS, DUD_SHARES, RUNAWAY_SHARES):
        centre = 0.0
        for _ in range(30):
            body, tail = (
                np.exp(-(((logs - centre) / sd) ** 2) / 2) for sd in (spread, RUNAWAY_SPREAD)
            )
            live = (1 - runaways) * body / body.sum() + runaways * tail / tail.sum()
            weights = np.append(duds + 1e-4, (1 - duds - 1e-4) * live)
            centre -= np.log(weights @ MULTIPLES) / 2
        families.append(weights)
        usual = -(np.log(spread / 0.5) ** 2)
        priors.append(usual + np.log(DUD_SHARES[duds] * RUNAWAY_SHARES[runaways]))
    return np.array(families), np.array(priors)


def weigh_sizes(measured: Floats, error: Floats, expected: Floats, dispersion: float) -> Scatter:
    """Combine each airing's measured sessions, of variance `error`, with its expected size."""
    means = expected[:, None] * MULTIPLES
    variances = (COMPONENT_SD**2 * means + dispersion) * means
    total = variances + error[:, None]
    gap = measured[:, None] - means
    misfit = gap**2 / total
    likelihood = np.exp((misfit.min(axis=1, keepdims=True) - misfit) / 2) / np.sqrt(total)

    families, priors = _families()
    sample = likelihood[:: len(measured) // 8000 + 1]
    support = priors + np.log(sample @ families.T + 1e-300).sum(axis=0)
    belief = np.exp(support - support.max())
    prior = belief @ families / belief.sum()

    weights = likelihood * prior
    weights /= weights.sum(axis=1, keepdims=True)
    trust = variances / total
    means, variances = np.maximum(means + trust * gap, 0), trust * error[:, None]
    mean = (weights * means).sum(axis=1)
    variance = (weights * (variances + (means - mean[:, None]) ** 2)).sum(axis=1)
    # The rare largest multiples are left to the allowance that each surprising airing gets.
    relative = prior @ (np.minimum(MULTIPLES, 6) - 1) ** 2 + COMPONENT_SD**2
    return Scatter(mean, variance, weights[:, 0], float(relative))
