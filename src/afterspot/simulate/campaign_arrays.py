"""A one-brand campaign as the lift model's arrays, for checks too many to run through dbt."""

import numpy as np
import pandas as pd

from afterspot.lift.arrays import Ints
from afterspot.lift.inputs import Airings, Brand, Counts, Parts, Traffic

LABELS = ("station", "program", "creative", "duration_s", "market")
AMOUNTS = {"audience": "impressions", "cost": "cost", "duration_s": "duration_s"}


def as_brand(
    spots: pd.DataFrame, sessions: pd.DataFrame, bin_s: int = 60, control: str | None = None
) -> Brand:
    """Bin `sessions` and code `spots`, in UTC. `control` names a control channel."""
    started_s = _seconds(sessions["started_at"])
    start_s = int(started_s.min()) // bin_s * bin_s
    binned = sessions.assign(bin=(started_s - start_s) // bin_s)
    bins = np.arange(binned["bin"].max() + 1)

    def counts(rows: pd.DataFrame) -> Counts:
        return Counts(rows["bin"].to_numpy(), rows["sessions"].to_numpy(float))

    is_control = binned["channel"] == control
    measured = binned[~is_control]
    markets, channels = (
        {str(name): counts(rows) for name, rows in measured.groupby(key)} if key in measured else {}
        for key in ("market", "channel")
    )
    traffic = Traffic(
        start_s,
        bin_s,
        counts(measured).dense(len(bins)),
        (start_s + bins * bin_s) // 60 % 1440,
        counts(binned[is_control]) if control else None,
        markets,
        channels,
    )

    aired_s = _seconds(spots["aired_at"])
    labels = {name: spots[name].astype("str").fillna("") for name in LABELS if name in spots}
    clock = {"total": aired_s * 0, "daypart": aired_s // 14_400 % 6, "day": aired_s // 86_400 % 7}
    codes = {name: pd.factorize(each, sort=True)[0] for name, each in (labels | clock).items()}
    airings = Airings(
        aired_s.astype(float),
        np.full(len(spots), 1.0 if (aired_s % 60).any() else 60.0),
        codes["station"],
        pd.Index(list(markets), dtype="str").get_indexer(labels.get("market", [""] * len(spots))),
        codes,
        {
            name: spots[column].to_numpy(float)
            for name, column in AMOUNTS.items()
            if column in spots
        },
    )
    stations = Parts(codes["station"], sorted(set(labels["station"])))
    return Brand("simulated", traffic, airings, 0.95, [stations])


def _seconds(instants: pd.Series) -> Ints:
    return instants.dt.as_unit("s").astype("int64").to_numpy()
