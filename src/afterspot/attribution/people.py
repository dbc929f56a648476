"""What a customer's demographics say about the cause of a response.

Each station's responders, and the background at each time of day, are the stream's customers
tilted along some direction. That needs no assumption that demographics are bell-shaped.
Customers are dealt into folds, and each is scored by tilts learnt from the other folds.
"""

import numpy as np
from scipy.special import logsumexp, softmax

from afterspot.attribution.arrays import NONE, Floats, Ints, sum_by

FOLDS = 5
DAY_PARTS = 4
MOST_DIRECTIONS = 12
REFERENCE_CUSTOMERS = 2000
NEWTON_STEPS = 4
DAMPING = 0.1


class People:
    def __init__(self, demographics: Floats, customer: Ints, day_part: Ints, stations: int) -> None:
        is_known = np.isfinite(demographics).any(axis=1)
        self.fold = np.where(is_known, customer % FOLDS, NONE)
        self.rows, self.day_part = np.flatnonzero(is_known), day_part[is_known]
        known = _whitened(demographics[is_known])
        self.person = np.zeros((len(customer), known.shape[1]))
        self.person[is_known] = known
        self.reference = known[:: len(known) // REFERENCE_CUSTOMERS + 1]
        self.reference = self.reference - self.reference.sum(axis=0) / max(len(self.reference), 1)
        # The last axis holds the log normaliser, then the tilt.
        self.leanings = np.zeros((FOLDS, stations, known.shape[1] + 1))
        self.background_odds = np.ones(len(customer))

    def background_sums(self, background: Floats) -> Floats:
        slot = self.fold[self.rows] * DAY_PARTS + self.day_part
        columns = np.c_[np.ones(len(slot)), self.person[self.rows]].T * background[self.rows]
        sums = [sum_by(slot, column, FOLDS * DAY_PARTS) for column in columns]
        return np.stack(sums, axis=1).reshape(FOLDS, DAY_PARTS, -1)

    def improve(self, station_sums: Floats, background: Floats, clarity: float) -> None:
        """Learn from credit-weighted sums. `clarity` is the mean squared share over the mean."""
        if not self.person.size:
            return
        self.leanings = self._tilts(_shrunken_means(station_sums, clarity))
        usual = self._tilts(_shrunken_means(self.background_sums(background), 1.0))
        tilt = usual[self.fold[self.rows], self.day_part]
        log_odds = tilt[:, 0] + (tilt[:, 1:] * self.person[self.rows]).sum(axis=1)
        self.background_odds[self.rows] = np.exp(log_odds)

    def _tilts(self, means: Floats) -> Floats:
        """Return the log normaliser and tilt that move the reference customers to each mean."""
        reference, width = self.reference, self.reference.shape[1]
        products = (reference[:, :, None] * reference[:, None]).reshape(len(reference), -1)
        tilts = np.zeros_like(means)
        for _ in range(NEWTON_STEPS):
            weights = softmax(tilts @ reference.T, axis=2)
            reached = weights @ reference
            spread = (weights @ products).reshape(*means.shape, width)
            spread += DAMPING * np.eye(width) - reached[..., None] * reached[..., None, :]
            step = np.linalg.solve(spread, (means - reached)[..., None])[..., 0]
            tilts += step / np.linalg.norm(step, axis=2, keepdims=True).clip(1)
        log_mean = logsumexp(tilts @ reference.T, axis=2) - np.log(len(reference))
        return np.concatenate([-log_mean[..., None], tilts], axis=2)


def _whitened(demographics: Floats) -> Floats:
    """Rotate onto uncorrelated directions, so that related demographics are not counted twice."""
    if not len(demographics):
        return np.zeros((0, 0))
    values = demographics.clip(-3, 3).astype(np.float64)
    means = np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0).clip(1)
    centred = np.nan_to_num(values - means)
    variances, directions = np.linalg.eigh(centred.T @ centred / len(centred))
    kept = np.flatnonzero(variances > 0.05)[-MOST_DIRECTIONS:]
    return np.asarray(centred @ (directions[:, kept] / np.sqrt(variances[kept])))


def _shrunken_means(sums: Floats, clarity: float) -> Floats:
    """Return each group's mean without each fold, drawn towards the mean of all groups."""
    others = sums.sum(axis=0) - sums
    counts, totals = others[..., :1].clip(0), others[..., 1:]
    everyone = counts.sum(axis=1, keepdims=True)
    pooled = totals.sum(axis=1, keepdims=True) / (everyone + 20)
    gaps = totals - counts * pooled
    excess = (gaps**2 / (counts + 1) - clarity * counts / (counts + 1)).sum(axis=1, keepdims=True)
    spread = (excess / (everyone + 20)).clip(1e-3, 1)
    return np.asarray(pooled + gaps / (counts + clarity / spread))
