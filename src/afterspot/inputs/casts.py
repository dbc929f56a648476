"""Plans the SQL that casts a large sheet's plain rows.

A row is plain when a cast reads it exactly as `careful` would.
"""

import re
from dataclasses import dataclass, field

import pyarrow as pa

from afterspot.inputs import limits, sheets, zones
from afterspot.inputs.aliases import TIME_PARTS
from afterspot.inputs.careful import SESSION_START, demographic_name
from afterspot.inputs.cells import Grid
from afterspot.inputs.currencies import exchange_rates
from afterspot.inputs.reading import Reading
from afterspot.inputs.schema import Column
from afterspot.inputs.sheets import TypedSheet, is_number_type
from afterspot.inputs.times import Moment, attempt, read_date
from afterspot.inputs.values import file_decimal_mark, read_demographic, scale_of
from afterspot.inputs.words import MISSING_NUMBER, MISSING_TEXT, is_among_sql, sql_name, sql_text

_ISO = re.compile(r"0000-00-00(?P<clock>[ T]00:00(:00(\.0+)?)?(?P<zone>Z| UTC|[-+]00(:?00)?)?)?")
_NEEDS_CARE = (
    r"(?i)^[^0-9a-z]|[^ -~]|  | $|\.0+$|e\+|^(null|nan|n/a|.*total.*|.*sum|.*summe|.*toplam)$"
)
_LONGEST_MISSING = max(map(len, MISSING_TEXT))


@dataclass
class Plan:
    """`values` are the SQL of our columns, and `checks` hold for a plain row."""

    reading: Reading
    sample: Grid
    types: list[str]
    values: dict[str, str] = field(default_factory=dict)
    checks: list[str] = field(default_factory=list)

    def add_time(self, column: Column) -> bool:
        places, name = self.reading.layout.columns, column.name
        index, date_index = places[name], places.get(f"{name}.date")
        source, kind = f"c{index}", self.types[index]
        texts = [text for text in self.sample.column(index).distinct if text[:1].isdigit()]
        if date_index is not None:
            source, kind = f"(c{date_index}::varchar || ' ' || {source}::varchar)", "VARCHAR"
            pairs = zip(
                *(self.sample.column(n).texts.to_pylist() for n in (date_index, index)), strict=True
            )
            texts = [f"{day} {clock}" for day, clock in pairs if day[:1].isdigit()]
        found = _micros(source, kind, texts, is_date=column.kind == "date")
        if found is None:
            return False
        micros, has_offset = found
        self.values[f"_{name}"] = micros
        # Only the years around the sample are plain, which keeps the zone's SQL short.
        days = [day.micros for text in texts[:50] if (day := _day_of(text))] or [zones.EARLIEST]
        middle, reach = sorted(days)[len(days) // 2], limits.SPAN_DAYS * zones.DAY
        first, last = max(middle - reach, zones.EARLIEST), min(middle + reach, zones.LATEST - 1)
        self.checks.append(f"_{name} between {first} and {last}")
        if column.kind == "date":
            self.values[name] = f"make_timestamp(_{name})::date"
        else:
            zone = self.reading.zone(
                "UTC" if has_offset else None, self.reading.layout.header(name)
            )
            offset = zones.offset_sql(f"_{name}", zone, first, last)
            self.values[name] = f"make_timestamptz(_{name} - {offset})"
        return True

    def number(self, index: int, alias: str, is_needed: bool) -> str:
        source = f"c{index}"
        self.values[alias] = f"try_cast({source} as double)"
        if is_number_type(self.types[index]):
            if is_needed:
                self.checks.append(f"isfinite({alias})")
            return f"case when isfinite({alias}) then {alias} end"
        text = f"{source}::varchar"
        is_sure = "true" if self.reading.decimal_mark == "." else f"not contains({text}, '.')"
        is_blank = (
            "false" if is_needed else f"{source} is null or {is_among_sql(text, MISSING_NUMBER)}"
        )
        self.checks.append(f"case when isfinite({alias}) then {is_sure} else {is_blank} end")
        return f"case when isfinite({alias}) then {alias} end"

    def add(self, column: Column, index: int) -> None:
        name, text = column.name, sheets.as_text_sql(f"c{index}", self.types[index])
        if column.kind == "money":
            exchange_rates(name, self.sample, self.reading)
            if (place := self.reading.layout.columns.get("currency")) is not None:
                usual = sql_text(self.sample.column(place)[0])
                self.checks.append(f"coalesce(c{place}::varchar, '') in ('', {usual})")
        if column.sql_type == "DOUBLE":
            is_needed = column.required or (
                column.default == 1 and self.sample.column(index).filled.any()
            )
            self.values[name] = self.number(index, f"_{name}", bool(is_needed))
            if name in ("weight", "audience_size"):
                self.checks.append(f"coalesce(_{name} >= 0, true)")
            return
        # Names are tidied later, once for each spelling.
        self.values[name] = text
        if column.kind == "choice":
            self.checks.append(f"coalesce({text} in {column.choices}, true)")
        elif column.kind == "id" and not is_number_type(self.types[index]):
            header = sql_text(self.reading.layout.headers[index])
            is_tidy = (
                f"not regexp_matches({text}, '{_NEEDS_CARE}') and {text} not in ('', {header})"
            )
            self.checks.append(f"coalesce({is_tidy}, true)")
        if column.required:
            self.checks.append(f"c{index} is not null")
            if column.kind in ("name", "postal") and not is_number_type(self.types[index]):
                no_names = (self.reading.layout.headers[index].lower(), *MISSING_TEXT)
                self.checks.append(f"not {is_among_sql(f'trim({text})', no_names)}")

    def add_demographic(self, index: int) -> None:
        header, kind = self.reading.layout.headers[index], self.types[index]
        cells = self.sample.column(index)
        is_numeric = is_number_type(kind) or (
            kind == "VARCHAR"
            and cells.filled.any()
            and read_demographic(cells, header, self.sample, self.reading).type == pa.float64()
        )
        if kind == "BOOLEAN":
            self.values[demographic_name(header, self.reading)] = f"c{index}::double"
            return
        text = f"c{index}::varchar"
        is_padded = f"starts_with({text}, ' ') or ends_with({text}, ' ')"
        self.values[demographic_name(header, self.reading)] = (
            self.number(index, f"_c{index}", is_needed=False)
            if is_numeric
            else f"case when {is_padded} then nullif(trim({text}), '') "
            f"when strlen({text}) > {_LONGEST_MISSING} "
            f"or not {is_among_sql(text, MISSING_TEXT)} then {text} end"
        )

    def select(self, relation: str) -> str:
        places = self.reading.layout.columns
        ours = self.steps
        steps = {name: sql for name, sql in self.values.items() if name in ours}
        first = "".join(f", {sql} as {name}" for name, sql in steps.items())
        columns = [f"{sql} as {sql_name(n)}" for n, sql in self.values.items() if n not in steps]
        is_plain = " and ".join(f"({check})" for check in self.checks) or "true"
        other = "false"
        if "event_name" in places:
            other = f"c{places['event_name']} <> '{SESSION_START}'"
        state = f"(case when {other} then 2 when {is_plain} then 0 else 1 end)::tinyint as _state"
        numbered = ", source_row" if "source_row" in relation.partition(" from ")[0] else ""
        cast = f"select *{first} from ({relation})"
        return f"select {', '.join([*columns, state])}{numbered} from ({cast})"

    @property
    def steps(self) -> set[str]:
        """The names of the casts that are made once, for both a value and its check."""
        ours = {f"_{column.name}" for column in self.reading.spec.columns}
        return ours | {f"_c{index}" for index in range(len(self.types))}


def _day_of(text: str) -> Moment | None:
    return attempt(read_date, text if text.isdigit() else text[:10], None)


def _micros(source: str, kind: str, texts: list[str], is_date: bool) -> tuple[str, bool] | None:
    """Return SQL for microseconds, null where a value is not plain, and whether they are UTC."""
    if kind.startswith("TIMESTAMP") or (kind == "DATE" and is_date):
        return f"epoch_us({source})", "ZONE" in kind
    shapes = {re.sub(r"\d", "0", text) for text in texts}
    if shapes in ({"0" * 10}, {"0" * 13}, {"0" * 16}) and all(text < "19" for text in texts):
        per_unit = 10 ** (16 - len(texts[0]))
        whole = f"try_cast({source} as bigint)"
        is_in_range = f"{whole} between 0 and {zones.LATEST // per_unit}"
        return f"case when {is_in_range} then {whole} * {per_unit} end", True
    found = [
        m
        for shape in sorted(shapes)
        if (m := _ISO.fullmatch(shape)) and bool(m["clock"]) != is_date
    ]
    if not found or kind != "VARCHAR":
        return None
    has_offset = bool(found[0]["zone"])
    found = [m for m in found if bool(m["zone"]) == has_offset]
    is_shifted = any((m["zone"] or " ")[0] in "+-" for m in found)
    is_plain = " or ".join(f"{source} like '{m[0].replace('0', '_')}'" for m in found)
    cast = f"try_cast({source} as {'timestamptz' if is_shifted else 'timestamp'})"
    return f"case when {is_plain} then epoch_us({cast}) end", has_offset


def make_plan(sample: Grid, reading: Reading) -> Plan | None:
    """Return how to cast the sheet, or None if its usual row is not plain."""
    spec, layout, sheet = reading.spec, reading.layout, reading.sheet
    amounts = [c for c in spec.columns if c.sql_type == "DOUBLE" and c.name in layout.columns]
    if (
        spec.name == "spots"
        or reading.options.broadcast_day_start_hour
        or reading.options.exchange_rates
        or any(part in layout.columns for part in TIME_PARTS)
        or any(scale_of(layout.header(column.name)) > 1 for column in amounts)
    ):
        return None
    reading.decimal_mark = file_decimal_mark(sample, reading)
    types = sheet.types if isinstance(sheet, TypedSheet) else ["VARCHAR"] * len(layout.headers)
    plan = Plan(reading, sample, types)
    if not all(plan.add_time(column) for column in spec.times):
        return None
    if spec.name == "geo_tests":
        plan.checks.append(f"_{spec.times[0].name} <= _{spec.times[1].name}")
    for column in (*spec.columns, Column("session_id", "id")):
        if column.name in layout.columns and column not in spec.times:
            plan.add(column, layout.columns[column.name])
    for index in layout.others if spec.others == "demographics" else []:
        plan.add_demographic(index)
    return plan
