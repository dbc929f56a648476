"""Every input, with its columns and their kinds."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["instant", "date", "number", "money", "duration", "id", "name", "postal", "choice"]
RAW_SCHEMA = "afterspot_raw"
SQL_TYPES = {
    "instant": "TIMESTAMPTZ",
    "date": "DATE",
    "number": "DOUBLE",
    "money": "DOUBLE",
    "duration": "DOUBLE",
}


@dataclass(frozen=True)
class Column:
    """A `name` is a label whose spellings are unified across every input."""

    name: str
    kind: Kind
    required: bool = False
    default: float | str | None = None
    choices: tuple[str, ...] = ()

    @property
    def sql_type(self) -> str:
        return SQL_TYPES.get(self.kind, "VARCHAR")


@dataclass(frozen=True)
class Input:
    """`key` says when rows of two files are the same row. `others` is the fate of other columns."""

    name: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    others: Literal["ignored", "attributes", "demographics"] = "ignored"

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)

    @property
    def times(self) -> list[Column]:
        """The dates and instants, with a start before its end."""
        return [column for column in self.columns if column.kind in ("instant", "date")]

    @property
    def names(self) -> list[Column]:
        return [column for column in self.columns if column.kind in ("name", "postal")]


BRAND = Column("brand", "name")
MARKET = Column("market", "name")
CHANNEL = Column("channel", "name")
STATION = Column("station", "name", required=True)
PROGRAM = Column("program", "name")
COST = Column("cost", "money")
TRACKING_KEY = Column("tracking_key", "id")
REQUIRED_MARKET = Column("market", "name", required=True)
VIEWING_COLUMNS = (
    Column("viewer_id", "id", required=True),
    STATION,
    Column("tuned_in_at", "instant", required=True),
    Column("tuned_out_at", "instant", required=True),
    Column("weight", "number", default=1),
)
VIEWING_KEY = ("viewer_id", "station", "tuned_in_at", "tuned_out_at")

_INPUTS = (
    Input(
        "spots",
        (
            Column("aired_at", "instant", required=True),
            STATION,
            Column("spot_id", "id"),
            BRAND,
            Column("duration_s", "duration"),
            COST,
            Column("impressions", "number"),
            Column("grp", "number"),
            PROGRAM,
            Column("creative", "name"),
            MARKET,
            TRACKING_KEY,
        ),
        key=("brand", "station", "market", "aired_at"),
        others="attributes",
    ),
    Input(
        "sessions",
        (
            Column("started_at", "instant", required=True),
            BRAND,
            CHANNEL,
            MARKET,
            Column("sessions", "number", default=1),
        ),
        key=("brand", "channel", "market", "started_at"),
    ),
    Input(
        "responses",
        (
            Column("responded_at", "instant", required=True),
            Column("response_id", "id"),
            BRAND,
            CHANNEL,
            MARKET,
            TRACKING_KEY,
            Column("customer_id", "id"),
            Column("revenue", "money"),
        ),
        key=("brand", "channel", "response_id", "customer_id", "responded_at"),
    ),
    Input(
        "customers",
        (Column("customer_id", "id", required=True), Column("postal_code", "postal"), BRAND),
        key=("brand", "customer_id"),
        others="demographics",
    ),
    Input("population", (Column("postal_code", "postal"),), others="demographics"),
    Input(
        "areas",
        (Column("postal_code", "postal", required=True),),
        key=("postal_code",),
        others="demographics",
    ),
    Input("markets", (REQUIRED_MARKET,), key=("market",), others="demographics"),
    Input(
        "market_outcomes",
        (
            REQUIRED_MARKET,
            Column("date", "date", required=True),
            Column("value", "money", required=True),
            BRAND,
        ),
        key=("brand", "market", "date"),
    ),
    Input(
        "geo_tests",
        (
            Column("test", "name", required=True),
            REQUIRED_MARKET,
            Column("starts_on", "date", required=True),
            Column("ends_on", "date", required=True),
            BRAND,
            COST,
            Column("role", "choice", default="treated", choices=("treated", "control")),
        ),
        key=("brand", "test", "market"),
    ),
    Input("viewing", VIEWING_COLUMNS, key=VIEWING_KEY),
    Input("viewing_seconds", VIEWING_COLUMNS, key=VIEWING_KEY),
    Input(
        "breaks",
        (
            STATION,
            Column("starts_at", "instant", required=True),
            Column("ends_at", "instant", required=True),
            Column("break_id", "id"),
            PROGRAM,
            Column("break_type", "choice", choices=("in_show", "between_shows")),
        ),
        key=("station", "starts_at"),
    ),
    Input(
        "station_profiles",
        (STATION, Column("audience_size", "number")),
        key=("station",),
        others="demographics",
    ),
)
INPUTS = {spec.name: spec for spec in _INPUTS}
