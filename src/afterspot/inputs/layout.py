"""Decides which column of a table is which of ours, from its headers and a sample of its rows."""

import re
from collections import Counter
from dataclasses import dataclass, field

from afterspot.errors import InputError
from afterspot.inputs.aliases import AIRED, SCHEDULED, TIME_PARTS, Aliases, header_key, targets_of
from afterspot.inputs.cells import Grid
from afterspot.inputs.instants import TOO_COARSE, shape_of
from afterspot.inputs.schema import Column
from afterspot.inputs.settings import FileSettings
from afterspot.inputs.words import listed, phrase, shown, tidy


@dataclass
class Layout:
    """`columns` gives each target's place. An instant's separate date is at `<name>.date`."""

    headers: list[str]
    columns: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # The column of scheduled times, in a spot log that has one.
    schedule: int | None = None
    is_net: bool = False
    # Keys of the `columns` setting that name no header here.
    unmapped: list[str] = field(default_factory=list)

    @property
    def others(self) -> list[int]:
        used = set(self.columns.values())
        return [index for index, header in enumerate(self.headers) if header and index not in used]

    def header(self, target: str) -> str:
        return self.headers[self.columns[target]]


def _distinct_headers(labels: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    headers = []
    for label in map(tidy, labels):
        seen[label.lower()] += 1
        repeat = seen[label.lower()]
        headers.append(f"{label} ({repeat})" if label and repeat > 1 else label)
    return headers


class _Resolver:
    def __init__(
        self, labels: list[str], sample: Grid, aliases: Aliases, options: FileSettings
    ) -> None:
        self.spec, self.options, self.sample = aliases.spec, options, sample
        self.layout = Layout(_distinct_headers(labels))
        self.ranks = [aliases.match(label) for label in labels]
        self.mapped: dict[str, list[int]] = {}
        for target, wanted in options.columns.items():
            places = [
                self.place(h) for h in ([wanted] if isinstance(wanted, str) else wanted or ())
            ]
            if -1 in places:
                self.layout.unmapped.append(target)
            else:
                self.mapped[target] = places

    def place(self, header: str) -> int:
        headers = self.layout.headers
        keys = [header_key(text) for text in headers]
        if header in headers:
            return headers.index(header)
        return keys.index(header_key(header)) if header_key(header) in keys else -1

    def values(self, index: int) -> list[str]:
        return [text for text in self.sample.column(index).distinct[:60] if text]

    def shape(self, index: int) -> str | None:
        return shape_of(self.values(index), self.layout.headers[index])

    def candidates(self, target: str) -> list[int]:
        """Return the free columns that may be the target, best first."""
        if target in self.mapped:
            return self.mapped[target]
        return self.by_alias(target)

    def by_alias(self, target: str) -> list[int]:
        taken = {*self.layout.columns.values(), *(n for ns in self.mapped.values() for n in ns)}
        free = [n for n, ranks in enumerate(self.ranks) if target in ranks and n not in taken]
        return sorted(free, key=lambda index: self.ranks[index][target])

    def refuse_tie(self, target: str, places: list[int]) -> None:
        if target in self.mapped or len(places) < 2:
            return
        first, second = places[:2]
        if self.ranks[first].get(target) != self.ranks[second].get(target):
            return
        if self.values(first) == self.values(second):
            return
        headers = self.layout.headers
        dates = [n for n in self.by_alias(target) if self.shape(n) == "date"]
        settings = []
        for index in (first, second):
            choice = f'"{headers[index]}"'
            if dates and self.shape(index) == "clock":
                nearest = min(dates, key=lambda n: (abs(n - index), n))
                choice = f'["{headers[nearest]}", {choice}]'
            settings.append(f"`columns: {{{target}: {choice}}}`")
        raise InputError(
            f"both `{headers[first]}` and `{headers[second]}` could be {target}. "
            f"Say which, with {settings[0]} or {settings[1]}"
        )

    def choose_plain(self, target: str, column: Column | None) -> None:
        places = self.candidates(target)
        is_amount = column is not None and column.sql_type == "DOUBLE"
        if target not in self.mapped:
            places = [n for n in places if self.values(n)] or places
            if is_amount:
                # "Net" is a network in one log and a cost in the next.
                numeric = [n for n in places if any(re.search(r"\d", v) for v in self.values(n))]
                places = [n for n in numeric or places if self.suits_an_amount(n)]
                if target not in ("impressions", "grp"):
                    self.refuse_tie(target, places)
        if target == "cost":
            places = sorted(places, key=lambda n: self.basis(n) != self.options.cost_basis)
            self.layout.is_net = bool(places) and self.basis(places[0]) == "net"
            if places and self.basis(places[0]) == "gross" and not self.options.commission:
                self.layout.notes.append("Cost is gross. Set `commission` to make it net.")
        if places:
            self.layout.columns[target] = places[0]

    def suits_an_amount(self, index: int) -> bool:
        is_text = not any(
            re.match(r"\W*\d[\d\W]*([kK]|TL|EUR|USD)?$", text) for text in self.values(index)
        )
        return not (is_text and "station" in self.ranks[index])

    def basis(self, index: int) -> str | None:
        text = phrase(self.layout.headers[index])
        if re.search(r"\b(gross\b|brut)", text):
            return "gross"
        return "net" if re.search(r"\bnet(\b|to)", text) else None

    def choose_parts(self, names: tuple[str, ...]) -> bool:
        """Take whole-number columns for the parts, if the first two or three are all there."""
        parts: dict[str, int] = {}
        for name in names:
            for index in self.candidates(name):
                is_whole = any(
                    re.fullmatch(r"(\d\W?)?\d{1,3}(\.0)?", v) for v in self.values(index)
                )
                if index not in parts.values() and (is_whole or name in ("month", "meridiem")):
                    parts.setdefault(name, index)
        if is_complete := all(name in parts for name in names if name != "second"):
            self.layout.columns |= parts
        return is_complete

    def choose_time(self, column: Column) -> None:
        name, chosen = column.name, self.layout.columns
        is_first = column == self.spec.times[0]
        given = self.mapped.get(name, [])
        if len(given) == 2:
            chosen[f"{name}.date"], chosen[name] = given
            return
        has_clock_parts = is_first and not given and self.choose_parts(TIME_PARTS[3:6])
        places = given + self.by_alias(name)
        shapes = {index: self.shape(index) for index in places}
        if column.kind == "date":
            dated = [n for n in places if shapes[n] in ("date", "midnight", "full")]
            if found := given or dated or ([] if self.choose_parts(TIME_PARTS[:3]) else places):
                chosen[name] = found[0]
            return
        clocks = [n for n in places if shapes[n] in ("clock", "full") or self.is_blank_clock(n)]
        if given and shapes[given[0]] not in ("date", "midnight"):
            clocks = given
        clocks = clocks or [n for n in places if shapes[n] == "midnight"]
        if has_clock_parts and any(shapes[n] == "full" for n in clocks):
            for part in TIME_PARTS[3:6]:
                chosen.pop(part, None)
            has_clock_parts = False
        if not has_clock_parts:
            clocks = clocks or self.only_time_column(column, places, shapes)
            self.refuse_tie(name, clocks)
            chosen[name] = clocks[0]
            self.note_schedule(name, clocks)
            if self.spec.name == "spots" and not given:
                self.refuse_finer_clock(clocks[0])
            elif header_key(self.layout.header(name)).startswith("datehour") and all(
                len(text) <= len("2026033118") for text in self.values(clocks[0])
            ):
                self.choose_parts(("minute",))
        if is_first:
            self.choose_parts(("meridiem",))
        if has_clock_parts or self.shape(chosen[name]) not in ("full", "midnight"):
            self.choose_date(column, [n for n in places if n != chosen.get(name)], shapes)

    def refuse_finer_clock(self, chosen: int) -> None:
        """Round times beside an unknown column of exact ones are probably the schedule."""

        def is_exact(index: int) -> bool:
            return any(re.search(r"[1-9]\d?:\d\d:(?!00)\d\d", v) for v in self.values(index))

        headers = self.layout.headers
        if is_exact(chosen) or self.ranks[chosen].get("aired_at", 0) < 0:
            return
        for index in self.layout.others:
            is_other = re.search(r"\b(end|to|printed|updated|created)\b", phrase(headers[index]))
            if (
                not self.ranks[index]
                and not is_other
                and is_exact(index)
                and self.shape(index) == "clock"
            ):
                raise InputError(
                    f"both `{headers[chosen]}` and `{headers[index]}` could be aired_at. "
                    f'Say which, as with `columns: {{aired_at: "{headers[index]}"}}`'
                )

    def is_blank_clock(self, index: int) -> bool:
        """An empty aired time means that nothing aired, and must not give way to the schedule."""
        text = phrase(self.layout.headers[index])
        return not self.values(index) and "time" in text and bool(AIRED.search(text))

    def note_schedule(self, name: str, clocks: list[int]) -> None:
        planned = [n for n in clocks if self.ranks[n].get(name, 0) >= SCHEDULED]
        self.layout.schedule = planned[0] if planned else None
        if clocks[0] in planned:
            self.layout.notes.append(
                "It gives scheduled times only, which can be minutes from the airing. "
                "Ask the station for its post log."
            )

    def only_time_column(
        self, column: Column, places: list[int], shapes: dict[int, str | None]
    ) -> list[int]:
        """With no known header, take the one column that is written as times."""
        written = [n for n in self.layout.others if any(":" in v for v in self.values(n)[:3])]
        fitting = [n for n in written if not self.ranks[n] and self.shape(n) in ("full", "clock")]
        if len(fitting) == 1 and len(self.spec.times) == 1:
            return fitting
        if dates := [n for n in places if shapes[n] == "date"]:
            fix = TOO_COARSE if self.spec.name == "sessions" else "Add the time of day"
            raise InputError(
                f"`{self.layout.headers[dates[0]]}` holds dates with no time of day. {fix}, or "
                f"name its column with `columns: {{{column.name}: [DATE, TIME]}}`"
            )
        if not places:
            raise self.missing(column.name)
        return places[:1]

    def choose_date(self, column: Column, places: list[int], shapes: dict[int, str | None]) -> None:
        name, chosen = column.name, self.layout.columns
        first = self.spec.times[0].name
        dates = [n for n in places if shapes[n] in ("date", "midnight", "full")]
        if dates:
            self.refuse_tie(name, dates)
            chosen[f"{name}.date"] = dates[0]
        elif f"{first}.date" in chosen:
            chosen[f"{name}.date"] = chosen[f"{first}.date"]
        elif "year" in chosen or self.choose_parts(TIME_PARTS[:3]):
            return
        elif name not in chosen or self.shape(chosen[name]) == "clock":
            if not places:
                raise InputError(
                    f"no column gives the date of {name}. "
                    f"Name it with `columns: {{{name}: [DATE, TIME]}}`"
                )
            chosen[f"{name}.date"] = places[0]

    def missing(self, target: str) -> InputError:
        return InputError(
            f"no column is {target}. The columns are {listed(self.layout.headers, 30)}. Rename "
            f"one, or name it with `columns: {{{target}: YOUR_COLUMN}}`"
        )


def resolve(labels: list[str], sample: Grid, aliases: Aliases, options: FileSettings) -> Layout:
    resolver = _Resolver(labels, sample, aliases, options)
    spec, layout = aliases.spec, resolver.layout
    try:
        for time_column in spec.times:
            resolver.choose_time(time_column)
        amounts = [column.name for column in spec.columns if column.sql_type == "DOUBLE"]
        for target in dict.fromkeys(amounts + targets_of(spec)):
            column = spec.column(target)
            if target in TIME_PARTS or column in spec.times:
                continue
            resolver.choose_plain(target, column)
        for column in spec.columns:
            is_found = column.name in layout.columns or (
                column in spec.times and ("hour" in layout.columns or "year" in layout.columns)
            )
            is_elsewhere = getattr(options, column.name, None) or (
                column.name == "station" and spec.name == "spots"
            )
            if column.required and not is_found and not is_elsewhere:
                raise resolver.missing(column.name)
    except InputError:
        if layout.unmapped:
            raise InputError(absent_mapping(layout, options, layout.unmapped[0])) from None
        raise
    return layout


def absent_mapping(layout: Layout, options: FileSettings, target: str) -> str:
    return (
        f"`columns` maps {target} to {shown(str(options.columns[target]))}, which is not among "
        f"its columns: {listed(layout.headers, 30)}. Correct it"
    )
