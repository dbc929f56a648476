"""A simulated people-meter panel: who watched, to the second, and what the meter kept of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Shape = Callable[[Floats], Floats]


def _bump(seconds: Floats, centre: float, width: float) -> Floats:
    return np.exp(-(((seconds - centre) / width) ** 2) / 2)


# The urge to leave, by seconds since the cue. None is a beta, gamma or exponential curve.
DEPARTURES: dict[str, Shape] = {
    "lognormal": lambda since: _bump(np.log(since), np.log(28), 0.9) / since,
    "step": lambda since: np.where(since < 28, 1.0, 0.09),
    "power_law": lambda since: (1 + since / 18) ** -1.6,
    "two_waves": lambda since: _bump(since, 13, 7) + 0.4 * _bump(since, 52, 12) + 0.03,
    "cauchy": lambda since: 1 / (1 + ((since - 14) / 11) ** 2),
    "stairs": lambda since: np.select([since < 10, since < 30, since < 75], [0.5, 1, 0.3], 0.1),
    "every_ad": lambda since: np.exp(-since / 60) * (0.5 + np.exp(-((since - 10) % 30) / 6)),
}
# The urge to come back, by seconds since the break's end.
RETURNS: dict[str, Shape] = {
    "bell": lambda since: _bump(since, -4, 16),
    "block": lambda since: 1.0 * ((since > -35) & (since < 10)),
    "slow_climb": lambda since: np.clip(1 + since / 110, 0, None) * (since < 5),
    "two_peaks": lambda since: _bump(since, -30, 10) + 1.4 * _bump(since, 12, 8),
    "long_tail": lambda since: 1 / (1 + ((since - 5) / 14) ** 2),
    "even": lambda since: 0 * since,
}


@dataclass(frozen=True)
class PanelOptions:
    """What to simulate for one station. Rates are per viewer and minute."""

    seed: int = 0
    panellists: int = 760
    departure: str = "lognormal"
    returning: str = "bell"
    leaving_rate: float = 0.035
    joining_rate: float = 0.09
    zapping: float = 0.28  # the extra cumulative hazard of an in-show break
    coming_back: float = 0.45
    cue_s: float = 10
    exit_song_s: float = 55
    break_spread: float = 0.2  # log sd of the zapping and the return from break to break
    weight_spread: float = 0.0
    mean_weight: float = 1.0
    household_size: int = 1  # panellists who always watch together


@dataclass(frozen=True)
class Panel:
    """The `viewing` and `viewing_seconds` inputs, and the true rates from `first_s` on."""

    viewing: pd.DataFrame
    viewing_seconds: pd.DataFrame
    first_s: int
    leaving: Floats
    joining: Floats


def epoch_s(instants: pd.Series) -> NDArray[np.int64]:
    return np.asarray(instants.dt.as_unit("s").astype("int64"))


def _instants(seconds: NDArray[np.int64]) -> pd.DatetimeIndex:
    return pd.to_datetime(seconds, unit="s", utc=True).as_unit("us")


def schedule_breaks(
    station: str, hours: int, seed: int = 0, starts_at: str = "2025-03-03 19:00Z"
) -> pd.DataFrame:
    """Hour-long episodes of two programs, each with three breaks inside and one after."""
    rng = np.random.default_rng([seed, 1])
    number = np.arange(4 * hours)
    start_s = int(pd.Timestamp(starts_at).timestamp()) + 900 * number
    start_s += rng.integers(420, 600, len(number))
    return pd.DataFrame(
        {
            "break_id": [f"{station} {second}" for second in start_s],
            "station": station,
            "starts_at": _instants(start_s),
            "ends_at": _instants(start_s + 15 * rng.integers(8, 17, len(number))),
            "program": np.where(number // 4 % 2, f"{station} Drama", f"{station} Quiz"),
            "break_type": np.where(number % 4 == 3, "between_shows", "in_show"),
        }
    )


def simulate_panel(breaks: pd.DataFrame, options: PanelOptions) -> Panel:
    """Simulate one station from ten minutes before its first break to ten after its last."""
    rng = np.random.default_rng([options.seed, 2])
    first_s = int(epoch_s(breaks["starts_at"]).min()) // 60 * 60 - 600
    leaving, joining = _true_rates(rng, breaks, options, first_s)
    household, tuned_in, tuned_out = _draw_stays(rng, options, leaving, joining)
    size = options.household_size
    viewer = (household[:, None] * size + np.arange(size)).ravel()
    spread = options.weight_spread
    weights = options.mean_weight * rng.lognormal(-(spread**2) / 2, spread, options.panellists)
    station = breaks["station"].iloc[0]
    names = pd.Index([f"{station} {number}" for number in range(options.panellists)])
    seconds = pd.DataFrame(
        {
            "viewer_id": names[viewer],
            "station": station,
            "tuned_in_at": _instants(first_s + np.repeat(tuned_in, size)),
            "tuned_out_at": _instants(first_s + np.repeat(tuned_out, size)),
            "weight": weights.round(3)[viewer],
        }
    )
    minutes = seconds.assign(
        tuned_in_at=seconds["tuned_in_at"].dt.floor("min"),
        tuned_out_at=seconds["tuned_out_at"].dt.floor("min"),
    )
    # A meter writes one row for a viewer who came and went twice in a minute.
    return Panel(minutes.drop_duplicates(ignore_index=True), seconds, first_s, leaving, joining)


def _true_rates(
    rng: np.random.Generator, breaks: pd.DataFrame, options: PanelOptions, first_s: int
) -> tuple[Floats, Floats]:
    """Return the hazards, by second, of a viewer's leaving and of anyone else's joining."""
    starts, ends = (epoch_s(breaks[column]) - first_s for column in ("starts_at", "ends_at"))
    duration = ends.max() // 60 * 60 + 660
    leaving = np.full(duration, options.leaving_rate / 60)
    joining = np.full(duration, options.joining_rate / 60)
    since_end = np.arange(-150, 90) + 0.5
    coming_back = RETURNS[options.returning](since_end)
    coming_back *= options.coming_back / max(coming_back.sum(), 1)
    for start, end, break_type in zip(starts, ends, breaks["break_type"], strict=True):
        strength = rng.lognormal(0, options.break_spread)
        joining[end - 150 : end + 90] += strength * coming_back
        cue = start - round(options.cue_s)
        if break_type == "between_shows":
            cue, strength = start, 1.5 * strength
            leaving[start - round(options.exit_song_s) : start] *= 2.5
            leaving[end : end + 60] *= 1.5
        urge = DEPARTURES[options.departure](np.arange(600) + 0.5)
        leaving[cue:end] += (options.zapping * strength * urge / urge[:180].sum())[: end - cue]
    return leaving, joining


def _draw_stays(
    rng: np.random.Generator, options: PanelOptions, leaving: Floats, joining: Floats
) -> tuple[NDArray[np.int64], ...]:
    """Every household alternates between watching and not, all of them a stay at a time."""
    last = len(leaving) - 1
    left, joined = np.cumsum(leaving), np.cumsum(joining)

    def wait(hazard: Floats, since: NDArray[np.int64]) -> NDArray[np.int64]:
        threshold = hazard[since] + rng.exponential(size=len(since))
        return np.minimum(np.searchsorted(hazard, threshold), last)

    household = np.arange(options.panellists // options.household_size)
    tuned_in = wait(joined, np.zeros_like(household))
    watching = options.joining_rate / (options.joining_rate + options.leaving_rate)
    tuned_in[rng.random(len(household)) < watching] = 0
    stays = []
    while (going := tuned_in < last).any():
        household, tuned_in = household[going], tuned_in[going]
        tuned_out = wait(left, tuned_in)
        stays.append((household, tuned_in, tuned_out))
        tuned_in = wait(joined, tuned_out)
    return tuple(np.concatenate(column) for column in zip(*stays, strict=True))


def demo_inputs(inputs: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """A panel on three stations for two days, with breaks that hold the demo's airings."""
    spots = inputs["spots"]
    opens_at = spots["aired_at"].min().ceil("D") + pd.Timedelta(hours=12)
    closes_at = opens_at + pd.Timedelta(hours=48)
    spots = spots[spots["aired_at"].between(opens_at, closes_at)].sort_values("aired_at")
    busiest = spots.groupby("station").size().nlargest(3).index
    breaks, panels = [], []
    for seed, (station, departure) in enumerate(zip(busiest, DEPARTURES, strict=False)):
        own = spots[spots["station"] == station]
        breaks.append(_hold(schedule_breaks(station, 48, seed, str(opens_at)), own, seed))
        options = PanelOptions(
            seed=seed,
            panellists=200,
            departure=departure,
            leaving_rate=0.015,
            joining_rate=0.04,
            zapping=0.12 + 0.08 * seed,
            weight_spread=0.4,
            mean_weight=own["impressions"].median() / 140,
        )
        panels.append(simulate_panel(breaks[-1], options))
    seconds = panels[0].viewing_seconds
    return {
        "viewing": pd.concat([panel.viewing for panel in panels], ignore_index=True),
        "viewing_seconds": seconds[seconds["viewer_id"].str[-1] < "5"].reset_index(drop=True),
        "breaks": pd.concat(breaks, ignore_index=True),
    }


def _hold(breaks: pd.DataFrame, spots: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Move the nearest break onto each spot, and drop any that would then crowd another."""
    rng = np.random.default_rng([seed, 3])
    start_s, aired_s = epoch_s(breaks["starts_at"]).copy(), epoch_s(spots["aired_at"])
    length_s = epoch_s(breaks["ends_at"]) - start_s
    nearest = np.abs(start_s - aired_s[:, None]).argmin(axis=1)
    room = length_s[nearest] - spots["duration_s"].to_numpy(int)
    start_s[nearest] = aired_s - 15 * rng.integers(room // 15 + 1)
    moved = breaks.assign(starts_at=_instants(start_s), ends_at=_instants(start_s + length_s))
    moved = moved.sort_values("starts_at")
    return moved[~(moved["starts_at"] < moved["ends_at"].shift())]
