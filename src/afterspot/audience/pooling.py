"""Decides which stations and programs get curves of their own."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from afterspot.audience.curves import Process, factor_covariance, families
from afterspot.audience.fit import Fit, fit_curves
from afterspot.audience.likelihood import Counts

# Stations differ enough that a few large breaks beat the pooled curve.
LEAST_STATION_PODS, LEAST_PROGRAM_PODS = 4, 15
LEAST_EVENTS = 500
# These two bound the time that fitting takes. Past them, more data barely moves a curve.
MOST_GROUPS = 40
MOST_PODS, MOST_GROUP_PODS, ENOUGH_EVENTS = 5000, 500, 50_000


@dataclass(frozen=True)
class GroupFit:
    """`group` is (), (station,) or (station, program)."""

    group: tuple[str, ...]
    fit: Fit
    pod_count: int
    event_count: float


def fit_groups(minutes: pd.DataFrame, process: Process, break_type: str) -> Iterator[GroupFit]:
    """Fit all the breaks of one type together, then each large station, then each large program."""
    candidates, covariance = families(process, break_type), factor_covariance(process)
    events = "departures" if process == "departure" else "arrivals"
    if process == "departure":
        minutes = minutes[minutes["at_risk"] > 0]
    counts = _counts(minutes, events, MOST_PODS)
    used: dict[tuple[str, ...], Fit] = {(): fit_curves(counts, candidates, covariance)}
    yield GroupFit((), used[()], minutes["pod"].nunique(), minutes[events].sum())

    levels = (["station"], LEAST_STATION_PODS), (["station", "program"], LEAST_PROGRAM_PODS)
    for keys, least_pods in levels:
        groups = minutes.groupby(keys)
        sizes = groups.agg(pods=("pod", "nunique"), events=(events, "sum")).reset_index()
        sizes = sizes[(sizes["pods"] >= least_pods) & (sizes["events"] >= LEAST_EVENTS)]
        for *names, pods, event_count in sizes.nlargest(MOST_GROUPS, "events").to_numpy():
            group = tuple(names)
            wider = used.get(group[:-1], used[()])
            counts = _counts(groups.get_group(group), events, MOST_GROUP_PODS)
            fit = fit_curves(counts, candidates, covariance, wider)
            if fit.is_used:
                used[group] = fit
            yield GroupFit(group, fit, pods, event_count)


def _counts(minutes: pd.DataFrame, events: str, most_pods: int) -> Counts:
    pods = minutes["pod"].unique()
    wanted = len(pods) * ENOUGH_EVENTS / max(minutes[events].sum(), 1)
    wanted = int(np.clip(wanted, 300, most_pods))
    if wanted < len(pods):
        # A random sample, since every nth break could be the same one of each episode.
        sample = np.random.default_rng(0).choice(pods, wanted, replace=False)
        minutes = minutes[minutes["pod"].isin(sample)]
    return Counts(
        pod=np.unique(minutes["pod"], return_inverse=True)[1],
        minute_start=minutes["minute_start"].to_numpy(float),
        length=minutes["length"].to_numpy(float),
        observed=minutes[events].to_numpy(float),
        at_risk=minutes["at_risk"].to_numpy(float) if events == "departures" else None,
    )
