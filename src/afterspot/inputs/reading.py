"""The state of reading one sheet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from afterspot.inputs.account import Account
from afterspot.inputs.layout import Layout
from afterspot.inputs.schema import Input
from afterspot.inputs.settings import FileSettings
from afterspot.inputs.sheets import Sheet
from afterspot.inputs.stated_zones import stated_zone


@dataclass
class Reading:
    """`layout` and `titles` are those of the table being read. A sheet may have several."""

    spec: Input
    sheet: Sheet
    options: FileSettings
    timezone: str | None
    account: Account
    texts_of_file: Callable[[], list[str]]
    layout: Layout = field(default_factory=lambda: Layout([]))
    titles: list[str] = field(default_factory=list)
    decimal_mark: str | None = None
    currencies: set[str] = field(default_factory=set)
    totals: list[float] = field(default_factory=list)
    missed_days: list[tuple[str, date]] = field(default_factory=list)
    zones: set[str] = field(default_factory=set)
    has_offsets: bool = False
    has_bare_times: bool = False

    def zone(self, own_zone: str | None, header: str) -> str:
        """Return the zone of times that carry `own_zone`, and remember which kind they are."""
        stated = own_zone or self.options.timezone
        stated = stated or stated_zone(header, self.titles, self.sheet.head, self.account)
        self.has_offsets |= stated is not None
        self.has_bare_times |= stated is None
        if stated is None:
            self.account.note(f"Times have no offset, and are in {self.timezone or 'UTC'}.")
        zone = stated or self.timezone or "UTC"
        self.zones.add(zone)
        return zone
