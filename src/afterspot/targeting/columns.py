"""Decides what a user's column holds, and writes the SQL that reads it as a number."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from afterspot.targeting import MIN_CUSTOMERS
from afterspot.targeting.identifiers import (
    holds_identifying_numbers,
    holds_identifying_text,
    is_identifier,
    is_identifier_header,
)

MISSING = ("", "na", "n/a", "#n/a", "nan", "inf", "null", "unknown", "-", "?", ".")
YES = ("yes", "y", "true", "t", "1", "1.0")
NO = ("no", "n", "false", "f", "0", "0.0")
# Comparing with these first is several times faster than tidying every value.
USUAL_FLAGS = {"N": 0, "Y": 1, "false": 0, "true": 1, "No": 0, "Yes": 1, "no": 0, "yes": 1}
MAX_CATEGORIES = 100
NUMBER_DECORATION = r"[$€£% ]|,(\d{3})"
_NUMERIC_TYPE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|DECIMAL\(.*\)")


@dataclass(frozen=True)
class Reading:
    """`status` is `used`, or the reason for leaving the column out."""

    status: str
    kind: str | None = None
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class SourceColumn:
    table: str
    header: str
    sql_type: str

    @property
    def sql(self) -> str:
        escaped = self.header.replace('"', '""')
        return f'{self.table}."{escaped}"'

    @property
    def is_numeric(self) -> bool:
        return self.sql_type == "BOOLEAN" or bool(_NUMERIC_TYPE.fullmatch(self.sql_type))

    @property
    def text_sql(self) -> str:
        return f"lower(trim({self.sql}::varchar))"

    @property
    def number_sql(self) -> str:
        if self.is_numeric and self.sql_type not in ("FLOAT", "DOUBLE"):
            return f"{self.sql}::double"
        number = f"{self.sql}::double"
        if not self.is_numeric:
            text = f"{self.sql}::varchar"
            plain = f"regexp_replace({text}, '{NUMBER_DECORATION}', '\\1', 'g')"
            number = f"coalesce(try_cast({text} as double), try_cast({plain} as double))"
        # The bound drops NaN and infinity, and keeps a variance from overflowing.
        return f"case when {number} between -1e30 and 1e30 then {number} end"

    def value_sql(self, kind: str, category: str | None) -> str:
        """The SQL for this column as a number: a yes or the given category is 1, the rest 0."""
        if kind == "category":
            return (
                f"case when not {self._is_one_of(MISSING)}"
                f" then ({self.text_sql} = {_literal(category or '')})::double end"
            )
        if kind == "yes_no" and not self.is_numeric:
            usual = "".join(
                f" when {self.sql}::varchar = '{text}' then {value}::double"
                for text, value in USUAL_FLAGS.items()
            )
            return (
                f"case when {self.sql} is null then null{usual} when {self._is_one_of(YES)} then 1"
                f" when {self._is_one_of(NO)} then 0 else {self.number_sql} end"
            )
        return self.number_sql

    def _is_one_of(self, texts: tuple[str, ...]) -> str:
        # DuckDB turns a long `in` into a join, which it runs even when the column is not selected.
        return f"list_contains({list(texts)}, {self.text_sql})"


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "") + "'"


def plain_name(header: str) -> str:
    """The form in which headers of different inputs are compared."""
    return "".join(re.findall(r"[^\W_]+|[<>+]", header.lower()))


def read_column(column: SourceColumn, sample: pd.Series) -> Reading:
    """Classify a column from a sample of it, as numbers if it is numeric and else as text."""
    if not column.is_numeric and column.sql_type != "VARCHAR":
        is_date = column.sql_type.startswith(("DATE", "TIME"))
        return Reading("date" if is_date else "unsupported_type")
    if column.is_numeric:
        reading = _read_numbers(sample.dropna().to_numpy(float))
    else:
        reading = _read_text(column.header, sample[~sample.isin(MISSING)].value_counts())
    # A flag such as `has_email` identifies nobody, whatever it is called.
    if reading.kind != "yes_no" and is_identifier_header(column.header):
        return Reading("identifier_by_name")
    return reading


def _read_numbers(values: np.ndarray) -> Reading:
    if holds_identifying_numbers(values):
        return Reading("identifier_by_content")
    is_flag = values.size > 0 and ((values == 0) | (values == 1)).all()
    return Reading("used", "yes_no" if is_flag else "number")


def _read_text(header: str, counts: pd.Series) -> Reading:
    total = counts.sum()
    if total < MIN_CUSTOMERS:
        return Reading("too_few_values")
    values = counts.index
    if values.isin(YES + NO).all():
        return Reading("used", "yes_no")
    if counts[values.str.match(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4}")].sum() > total / 2:
        return Reading("date")
    if holds_identifying_text(header, counts):
        return Reading("identifier_by_content")
    plain = [re.sub(NUMBER_DECORATION, r"\1", value) for value in values]
    numbers = pd.to_numeric(pd.Series(plain), errors="coerce").to_numpy(float)
    is_number = np.isfinite(numbers)
    if counts[is_number].sum() >= 0.95 * total or (~is_number).sum() <= 3 < is_number.sum() / 5:
        return _read_numbers(np.repeat(numbers[is_number], counts[is_number]))
    common = counts[counts >= MIN_CUSTOMERS]
    if len(common) > MAX_CATEGORIES or common.sum() < total / 2:
        return Reading("too_many_categories")
    # A category's label is published, so a stray email or phone number must not become one.
    categories = sorted(value for value in common.index if not is_identifier(value))
    return Reading("used", "category", tuple(categories))
