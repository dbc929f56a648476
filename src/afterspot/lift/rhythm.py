"""What traffic does at the same time every day and every hour."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from afterspot.lift.arrays import Flags, Floats, ratio, window_sum
from afterspot.lift.timeline import Timeline

DAY_S, DAY_MINUTES = 86_400, 1440
SMOOTHING_MINUTES = 50
# With fewer repeats than these, a rhythm cannot be told from the response itself.
FEWEST_DAYS_FOR_SHAPE, FEWEST_HOURS, FEWEST_DAYS_FOR_SPIKES = 2, 12, 5


class Rhythm:
    """A smooth daily shape, times a factor for each minute of the hour and for daily spikes."""

    def __init__(self, timeline: Timeline, sessions: Floats) -> None:
        self._timeline = timeline
        self._whole = whole = slice(timeline.whole_bins)
        self._minute, self._seen = timeline.minute_of_day[whole], timeline.observed[whole]
        self._seen_s = self._seen.sum() * timeline.bin_s
        self._mean = max(sessions[whole] @ self._seen, 1) / self._seen.sum()
        # Each day counts alike, however busy it was.
        top, bottom = (
            window_sum(values, DAY_S // timeline.bin_s)
            for values in (sessions[whole] * self._seen, self._seen)
        )
        self._day_weights = self._seen / np.maximum(ratio(top, bottom), self._mean / 20)
        self._daily, self._spikes = np.ones((2, DAY_MINUTES))
        self._hourly: Floats = np.ones(60)
        self._learn_shape(sessions[whole])

    def profile(self) -> Floats:
        """Sessions in each bin of an average day."""
        factors = self._daily * np.tile(self._hourly, 24) * self._spikes
        return (self._mean * factors)[self._timeline.minute_of_day] * self._timeline.share

    def learn(
        self, without_tv: Floats, residuals: Floats, weights: Floats, usual: Floats, is_quiet: Flags
    ) -> None:
        """`residuals` are about the baseline `usual`. `is_quiet` marks bins with no airing on."""
        residuals, usual = residuals[self._whole], usual[self._whole]
        if self._seen_s >= FEWEST_HOURS * 3600:
            before = self._hourly
            self._learn_hourly(residuals, weights[self._whole] * usual, usual)
            change = (self._hourly / before)[self._minute % 60]
            residuals, usual = residuals + usual * (1 - change), usual * change
        self._learn_spikes(residuals, usual, self._seen & is_quiet[self._whole])
        self._learn_shape(without_tv[self._whole])

    def _by_minute(self, values: Floats) -> Floats:
        return np.bincount(self._minute, values, DAY_MINUTES)

    def _learn_shape(self, sessions: Floats) -> None:
        if self._seen_s < FEWEST_DAYS_FOR_SHAPE * DAY_S * 0.9:
            return
        totals = self._by_minute(sessions * self._day_weights) / self._spikes
        counts = self._by_minute(self._seen.astype(float))
        # Smoothing flattens the peaks, where airings also gather, so later passes restore them.
        daily = np.ones(DAY_MINUTES)
        for _ in range(3):
            top, bottom = (
                gaussian_filter1d(values, SMOOTHING_MINUTES, mode="wrap")
                for values in (totals, counts * daily)
            )
            daily *= np.maximum(ratio(top, bottom, 1.0), 1e-3)
        self._daily = np.maximum(daily / daily.mean(), 0.03)

    def _learn_hourly(self, residuals: Floats, leverage: Floats, usual: Floats) -> None:
        scores = leverage * residuals
        information, evidence, scatter = (
            self._by_minute(values).reshape(24, 60).sum(axis=0)
            for values in (leverage * usual, scores, scores**2)
        )
        has_data = information > 0
        measured = np.log(self._hourly * np.clip(1 + ratio(evidence, information), 0.5, 2))
        measured -= np.median(measured[has_data])
        # One huge residual widens its own minute's error, so that it cannot pass for a rhythm.
        error = ratio(np.maximum(information, scatter), information**2, 1e9)
        real = max(np.mean((measured**2 - 1.3 * error)[has_data]), 0)
        stands_out = 1 - ratio(9 * error, measured**2, 1.0)
        # Breaks cluster on some minutes, so whatever is shrunk away here would pass for lift.
        hours = self._seen_s / 3600
        least = hours / (hours + 50) * ratio(information, np.maximum(information, scatter))
        kept = np.maximum.reduce([real / (real + error), stands_out, least])
        self._hourly = np.exp(np.clip(measured * kept, -2, 3))

    def _learn_spikes(self, residuals: Floats, usual: Floats, counted: Flags) -> None:
        """Judged by their spread across days, so that one day's surge is no daily event."""
        relative = counted * ((1 + residuals / usual) * self._spikes[self._minute] - 1)
        count, total, squares, volume = (
            self._by_minute(values)
            for values in (counted.astype(float), relative, relative**2, counted * usual)
        )
        mean = ratio(total, count)
        error = ratio(ratio(squares, count) - mean**2, count - 1)
        error = np.maximum(error, ratio(self._spikes, volume))
        bins_a_minute = max(60 / self._timeline.bin_s, 1)
        is_daily = (mean**2 > 25 * error) & (count >= FEWEST_DAYS_FOR_SPIKES * bins_a_minute)
        self._spikes = np.where(is_daily, np.clip(1 + mean, 0.1, 50), 1)
