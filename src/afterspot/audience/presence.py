"""Where in a minute a viewer was present, given what the meter saw of that minute.

The meter gives a pattern: whether the viewer was there as the minute began, and how many times
that changed. Pattern `2 * (changes - 1) + was_there` is 0 for an arrival, 1 for a departure, 2 for
a stay inside the minute, 3 for leaving and coming back, and so on. A change in one second shows
from the start of the next, so instant 0 is always the meter's own count.
"""

import numpy as np

from afterspot.audience.curves import Floats, Ints

PATTERN_COUNT = 8


def running_sum(rates: Floats) -> Floats:
    """Return the sum before each of the instants 0 to 60."""
    sums = np.zeros((len(rates), 61), rates.dtype)
    np.cumsum(rates, axis=1, out=sums[:, 1:])
    return sums


def change_weights(hazard: Floats, arrival: Floats) -> tuple[Floats, Floats]:
    """Weigh a departure and an arrival in each second.

    Their product over a stay carries its chance of lasting from the one to the other.
    """
    lasting = np.exp(-np.minimum(np.cumsum(hazard, axis=1) - hazard / 2, 30))
    return hazard * lasting, arrival / lasting


def presence(
    pattern: int, leaving: Floats, arriving: Floats, first: Ints, last: Ints
) -> tuple[Floats, Floats]:
    """Return the chance of presence at instants 0 to 59, and of absence from `first` to `last`."""
    change_count, was_there = pattern // 2 + 1, pattern % 2
    leaves = [(change + was_there) % 2 == 1 for change in range(change_count)]
    weights = [leaving if is_leaving else arriving for is_leaving in leaves]

    # The weight of every ordered way to reach a change, and to go on from it. Two changes in the
    # same second are in the right order half the time.
    up_to, onward = [weights[0]], [weights[-1]]
    for earlier, later in zip(weights[-2::-1], weights[1:], strict=True):
        up_to.append(later * (np.cumsum(up_to[-1], axis=1) - up_to[-1] / 2))
        after = np.cumsum(onward[0][:, ::-1], axis=1)[:, ::-1]
        onward.insert(0, earlier * (after - onward[0] / 2))
    whole = onward[0].sum(axis=1)

    changes = sum(
        (-1 if leaves[change] else 1) * up_to[change] * onward[change] / weights[change]
        for change in range(change_count)
    )
    present = was_there + running_sum(changes / whole[:, None])[:, :60]

    seconds = np.arange(60)
    before, since = seconds < first[:, None], seconds >= last[:, None]
    absent = np.zeros(len(whole))
    for done in range(was_there, change_count + 1, 2):
        left = (up_to[done - 1] * before).sum(axis=1) if done else 1
        absent += left * ((onward[done] * since).sum(axis=1) if done < change_count else 1)
    return np.clip(present, 0, 1), np.clip(absent / whole, 0, 1)
