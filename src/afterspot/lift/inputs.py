"""What one brand's fit is given: plain arrays, which can be sent to another machine."""

from dataclasses import dataclass, field

import numpy as np

from afterspot.lift.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Counts:
    """Sessions of one market or channel, in the bins that have any."""

    bins: Ints
    sessions: Floats

    def dense(self, length: int) -> Floats:
        return np.bincount(self.bins, self.sessions, length).astype(float)


@dataclass(frozen=True)
class Traffic:
    """A brand's sessions in consecutive bins, NaN where they are missing."""

    start_s: int
    bin_s: int
    sessions: Floats
    minute_of_day: Ints
    control: Counts | None = None
    markets: dict[str, Counts] = field(default_factory=dict)
    channels: dict[str, Counts] = field(default_factory=dict)


@dataclass(frozen=True)
class Airings:
    """A brand's airings, in a fixed order.

    `labels` gives each dimension's value as a code from zero, or -1 where there is none.
    `amounts` are NaN where unknown. `market` indexes `Traffic.markets`, or is -1.
    """

    aired_at_s: Floats
    precision_s: Floats
    station: Ints
    market: Ints
    labels: dict[str, Ints]
    amounts: dict[str, Floats]

    def __len__(self) -> int:
        return len(self.aired_at_s)

    def only(self, keep: Flags) -> "Airings":
        return Airings(
            self.aired_at_s[keep],
            self.precision_s[keep],
            self.station[keep],
            self.market[keep],
            {name: codes[keep] for name, codes in self.labels.items()},
            {name: values[keep] for name, values in self.amounts.items()},
        )


@dataclass(frozen=True)
class Parts:
    """One way to divide a log, such as by file. Each airing's code indexes `names`."""

    codes: Ints
    names: list[str]

    def only(self, keep: Flags) -> "Parts":
        return Parts(self.codes[keep], self.names)


@dataclass(frozen=True)
class Brand:
    """Everything that `fit_brand` needs."""

    name: str
    traffic: Traffic
    airings: Airings
    interval_level: float
    splits: list[Parts]  # of the log, into parts that may each have their own time zone
