"""Intervals for the lift of any group of airings, from the joint draws of their errors."""

import numpy as np
from scipy import sparse

from afterspot.lift.arrays import Floats, Ints, ratio
from afterspot.lift.uncertainty import Lifts, interval


def group_intervals(lifts: Lifts, group: Ints, cost: Floats, level: float) -> dict[str, Floats]:
    """For each group that has airings: bounds on its lift, and on that of its airings with a cost.

    A verdict is advice on the next buy, so its bounds also allow for the luck of these airings.
    `repeat` bounds are on what such airings cause on average. `relative` bounds are on that per
    unit of cost, over the brand's. The group is part of the brand and shares its curve, so much of
    their error cancels.
    """
    codes, group = np.unique(group, return_inverse=True)
    has_cost = ~np.isnan(cost)
    result: dict[str, Floats] = {"code": codes}
    for name, counted in (("lift", np.ones(len(group), bool)), ("costed", has_cost)):
        rows = np.flatnonzero(counted)
        members = sparse.csr_array(
            (np.ones(len(rows), np.float32), (group[rows], rows)), shape=(len(codes), len(group))
        )
        lift, errors = members @ lifts.lift, members @ lifts.errors
        zero = np.ones(len(codes))
        np.minimum.at(zero, group[rows], lifts.zero_probability[rows])
        zero = np.maximum(zero, np.exp(members @ np.log(lifts.dud_probability + 1e-300)))
        result[f"{name}_lower"], result[f"{name}_upper"] = interval(lift, _sd(errors), zero, level)

    chance = members @ lifts.chance
    result["repeat_lower"], result["repeat_upper"] = interval(
        lift, _sd(errors, chance), zero, level
    )

    brand_lift = max(lift.sum(), 1e-9)
    share = lift / brand_lift
    errors -= np.outer(share, errors.sum(axis=0))
    chance = (1 - share) ** 2 * chance + share**2 * (chance.sum() - chance)
    spent = members @ np.nan_to_num(cost)
    per_session = ratio(np.full(len(codes), spent.sum() / brand_lift), spent, np.nan)
    lower, upper = interval(lift, _sd(errors, chance), zero, level)
    return result | {"relative_lower": lower * per_session, "relative_upper": upper * per_session}


def _sd(errors: Floats, chance: Floats | float = 0.0) -> Floats:
    return np.sqrt(np.einsum("ij,ij->i", errors, errors).astype(float) / errors.shape[1] + chance)
