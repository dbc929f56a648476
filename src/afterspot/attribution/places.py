"""What a response's market says about its cause, as odds against the market's overall share."""

import numpy as np

from afterspot.attribution.arrays import DAY_S, HOUR_S, Floats, Ints, sum_by
from afterspot.attribution.timeline import Timeline

# Each market starts with this many responses at its overall share.
PRIOR_RESPONSES = 2.0


class Places:
    """A response with no market has odds of one for every cause."""

    def __init__(self, market: Ints, count: int, cell: Ints, timeline: Timeline) -> None:
        self.rows = np.flatnonzero(market >= 0)
        self.market, self.count = market[self.rows], count
        self.known_share = len(self.rows) / len(market)
        self.overall = self._shares(np.ones(len(self.rows)), np.full(count, 1 / max(count, 1)))
        self.national = self.usual = self.overall
        self.stray = 0.05  # the share of a local airing's responses that land anywhere
        week = np.unique(timeline.local_s // (7 * DAY_S), return_inverse=True)[1]
        self.cell_periods = [timeline.local_s % DAY_S // HOUR_S, week]
        self.periods = [period[cell[self.rows]] for period in self.cell_periods]
        self.swings = [np.ones((period.max() + 1, count)) for period in self.cell_periods]
        self.background_odds = np.ones(len(market))
        self.tv_odds = np.ones((len(market), 3))
        self._set_tv_odds()

    def _shares(self, weights: Floats, prior: Floats) -> Floats:
        counts = sum_by(self.market, weights, self.count) + PRIOR_RESPONSES * self.count * prior
        return np.asarray(counts / counts.sum())

    def _set_tv_odds(self) -> None:
        overall, national = self.overall[self.market], self.national[self.market]
        elsewhere = self.stray * national
        odds = np.c_[national, 1 - self.stray + elsewhere, elsewhere]
        self.tv_odds[self.rows] = odds / overall[:, None]

    def improve(self, background: Floats, by_place: Floats) -> None:
        """Learn from each response's share from the background and each kind of airing."""
        if not len(self.rows):
            return
        background, (national, inside, outside) = background[self.rows], by_place[self.rows].T
        odds = self.tv_odds[self.rows]
        strays = outside + inside * odds[:, 2] / odds[:, 1]
        self.stray = (strays.sum() + 0.5) / (inside.sum() + outside.sum() + 10)
        self.usual = self._shares(background, self.overall)
        always = np.zeros_like(self.market)
        swing, _ = _swings(always, 1, self.market, national + strays, self.usual)
        self.national = self.usual * swing[0]
        self._set_tv_odds()

        odds = self.usual[self.market] / self.overall[self.market]
        for number, period in enumerate(self.periods):
            periods = len(self.swings[number])
            self.swings[number], left_out = _swings(
                period, periods, self.market, background, self.usual
            )
            odds *= left_out
        self.background_odds[self.rows] = odds

    def background_share(self, market: int) -> Floats:
        """Return the market's share of the background in each cell."""
        hour, week = (s[p, market] for s, p in zip(self.swings, self.cell_periods, strict=True))
        return np.asarray(self.usual[market] * hour * week)


def _swings(
    period: Ints, periods: int, market: Ints, weight: Floats, shares: Floats
) -> tuple[Floats, Floats]:
    """Return each market's shrunken share in each period over its usual share.

    The second result gives each response the same ratio, with the response itself left out.
    """
    slot, shape = period * len(shares) + market, (periods, len(shares))
    counts = sum_by(slot, weight, periods * len(shares)).reshape(shape)
    noise = sum_by(slot, weight**2, periods * len(shares)).reshape(shape)
    due = counts.sum(axis=1, keepdims=True) * shares
    excess = (((counts - due) ** 2 - noise * (1 - shares)) / (due + 1)).sum()
    steadiness = 1 / np.clip(excess / ((due**2 / (due + 1)).sum() + 1), 1e-3, 1)
    swings = (steadiness + counts) / (steadiness + due)
    scale = swings @ shares
    left_out = (steadiness + counts[period, market] - weight) / (
        steadiness + due[period, market] - weight * shares[market]
    )
    return swings / scale[:, None], left_out / scale[period]
