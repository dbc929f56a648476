"""What really happened in a simulated panel, and what its true hazard would have estimated.

None of this uses the estimator's code.
"""

import numpy as np
import pandas as pd

from afterspot.simulate.viewing import Floats, Panel, epoch_s


def _stays(panel: Panel, frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(
        start=epoch_s(frame["tuned_in_at"]) - panel.first_s,
        end=epoch_s(frame["tuned_out_at"]) - panel.first_s,
    )


def _count(panel: Panel, stays: pd.DataFrame, delay: int) -> Floats:
    size = len(panel.leaving) + 61
    steps = np.bincount(stays["start"] + delay, stays["weight"], size)
    return np.cumsum(steps - np.bincount(stays["end"] + delay, stays["weight"], size))


def true_audience(panel: Panel) -> Floats:
    """The audience as each second begins."""
    return _count(panel, _stays(panel, panel.viewing_seconds), 1)


def straight_lines(panel: Panel) -> Floats:
    meter = _count(panel, _stays(panel, panel.viewing), 60)
    seconds = np.arange(len(meter))
    return np.interp(seconds, seconds[::60], meter[::60])


def true_reach(panel: Panel, breaks: pd.DataFrame) -> Floats:
    stays = _stays(panel, panel.viewing_seconds).query("start < end")
    viewer, _ = pd.factorize(stays["viewer_id"])
    weights = stays["weight"].groupby(viewer).first().to_numpy()
    came, went = stays["start"].to_numpy(), stays["end"].to_numpy()
    starts, ends = (epoch_s(breaks[name]) - panel.first_s for name in ("starts_at", "ends_at"))
    return np.array(
        [
            weights[np.unique(viewer[(came < end - 1) & (went >= start)])].sum()
            for start, end in zip(starts, ends, strict=True)
        ]
    )


def true_hazard_audience(panel: Panel) -> Floats:
    """The expected audience given the meter's minutes and every break's own true rates."""
    stays = _stays(panel, panel.viewing)
    crosses = stays["start"] < stays["end"]
    changes = pd.concat(
        [
            stays.assign(minute=stays["start"] // 60, was_there=False),
            stays.assign(minute=stays["end"] // 60, was_there=crosses),
        ]
    )
    viewers = changes.groupby(["viewer_id", "minute"], as_index=False).agg(
        was_there=("was_there", "any"), count=("weight", "size"), weight=("weight", "first")
    )
    audience = _count(panel, stays, 60)[: len(panel.leaving)].reshape(-1, 60).copy()
    chances = [-np.expm1(-rate).reshape(-1, 60) for rate in (panel.joining, panel.leaving)]
    for (was_there, count), rows in viewers.groupby(["was_there", "count"]):
        weights = rows.groupby("minute")["weight"].sum()
        watching = (int(was_there) + np.arange(count + 1)) % 2
        moves = np.stack([chances[state][weights.index].T for state in watching], axis=-1)
        change = _state_chances(moves) @ watching - int(was_there)
        audience[weights.index] += (change * weights.to_numpy()).T
    return audience.ravel()


def _state_chances(moves: Floats) -> Floats:
    """Forward-backward over the number of changes so far, by second, minute and that number."""
    forward, backward = np.zeros((2, 61, *moves.shape[1:]))
    forward[0, :, 0] = backward[60, :, -1] = 1
    for second, move in enumerate(moves):
        forward[second + 1] = forward[second] * (1 - move)
        forward[second + 1, :, 1:] += (forward[second] * move)[:, :-1]
    for second in range(59, -1, -1):
        backward[second] = backward[second + 1] * (1 - moves[second])
        backward[second, :, :-1] += backward[second + 1, :, 1:] * moves[second, :, :-1]
    joint = (forward * backward)[:60]
    return joint / joint.sum(axis=-1, keepdims=True)
