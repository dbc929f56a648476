"""The `inputs` setting: how to read each input, and each of its files."""

import codecs
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Annotated, Literal
from zoneinfo import available_timezones

from pydantic import BaseModel, ConfigDict, Field, field_validator

from afterspot.inputs.zones import ZONE_WORDS

DateOrder = Literal["day_first", "month_first", "year_first"]
_Currency = Annotated[str, Field(pattern="^[A-Z]{3}$")]
_Rate = Annotated[float, Field(gt=0, allow_inf_nan=False)]
# The zone database has these as fixed offsets, which are an hour out all summer.
_FIXED_ZONES = {"EST": "Etc/GMT+5", "MST": "America/Phoenix"}


class FileSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    columns: dict[str, str | tuple[str, str] | None] = {}
    timezone: str | None = None
    date_order: DateOrder | None = None
    decimal_mark: Literal[".", ","] | None = None
    broadcast_day_start_hour: int | None = Field(default=None, strict=True, ge=0, le=12)
    encoding: str | None = None
    sheets: list[str] | None = None

    station: str | None = None
    brand: str | None = None
    market: str | None = None
    channel: str | None = None

    cost_basis: Literal["net", "gross"] = "net"
    commission: float = Field(default=0, ge=0, lt=1)
    exchange_rates: dict[_Currency, _Rate] = {}
    overlap: Literal["match", "replace", "add"] | None = None

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str | None) -> str | None:
        return checked_zone(name)

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            return name and codecs.lookup(name).name
        except LookupError:
            raise ValueError("it is not an encoding such as utf-8 or cp1252") from None


class InputSettings(FileSettings):
    """`files` maps a file's name, or a pattern, to settings laid over those of the input."""

    table: str | None = None
    files: dict[str, FileSettings] = {}

    def matching(self, source_file: str) -> list[str]:
        """Return the keys of `files` that name the file, by its name or by its path."""
        parts = PurePosixPath(source_file.lower()).parts
        names = ["/".join(parts[start:]) for start in range(len(parts))]
        return [
            key
            for key in self.files
            if any(name == key.lower() or fnmatchcase(name, key.lower()) for name in names)
        ]

    def for_file(self, source_file: str) -> FileSettings:
        values = self.model_dump(exclude={"table", "files"})
        # Patterns go first, so that a file's own name has the last word.
        for key in sorted(self.matching(source_file), key=lambda key: ("*" not in key, len(key))):
            own = self.files[key].model_dump(exclude_unset=True)
            values |= own | {"columns": values["columns"] | own.get("columns", {})}
        return FileSettings.model_validate(values)


def checked_zone(name: str | None) -> str | None:
    region = ZONE_WORDS.get((name or "").lower(), name)
    if region != name and (name in _FIXED_ZONES or name not in available_timezones()):
        fixed = f", or {_FIXED_ZONES[name]} for no daylight saving" if name in _FIXED_ZONES else ""
        raise ValueError(f"it is an abbreviation, not a region's clock. Write {region}{fixed}")
    if name is not None and name not in available_timezones():
        raise ValueError("it is not a time zone name such as America/New_York or UTC")
    return name
