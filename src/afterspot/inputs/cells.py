"""Columns of text. Each distinct value is parsed once, however many rows hold it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


@dataclass(frozen=True)
class Fault:
    """The rows of a column that cannot be read, for one cause."""

    rows: np.ndarray
    header: str
    cells: "Cells"
    cause: str


class Cells:
    """A column of trimmed text, in which nothing is the empty string."""

    def __init__(self, texts: pa.Array) -> None:
        self.texts = texts

    @classmethod
    def of(cls, values: Any) -> "Cells":
        texts = values if isinstance(values, pa.Array) else pa.array(values, pa.large_string())
        return cls(pc.utf8_trim_whitespace(texts.cast(pa.large_string()).fill_null("")))

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, position: int) -> str:
        return self.texts[position].as_py()

    @cached_property
    def _encoded(self) -> pa.DictionaryArray:
        return self.texts.dictionary_encode()

    @cached_property
    def distinct(self) -> list[str]:
        return self._encoded.dictionary.to_pylist()

    @cached_property
    def codes(self) -> np.ndarray:
        return self._encoded.indices.to_numpy()

    @cached_property
    def filled(self) -> np.ndarray:
        return pc.binary_length(self.texts).to_numpy() > 0

    def matches(self, pattern: str) -> np.ndarray:
        return pc.match_substring_regex(self.texts, pattern).to_numpy(zero_copy_only=False)

    def take(self, positions: Any) -> "Cells":
        return Cells(self.texts.take(positions))

    def each(self, function: Callable[[str], Any], dtype: Any = bool) -> np.ndarray:
        return self.spread([function(text) for text in self.distinct], dtype)

    def spread(self, distinct_values: Sequence[Any], dtype: Any) -> np.ndarray:
        """Give each row the value of its text."""
        return np.array(distinct_values, dtype)[self.codes]

    def parse(self, read: Callable[[str], Any], header: str) -> tuple[list[Any], list[Fault]]:
        """Return the reading of each distinct text, None where `read` raises, and the faults."""
        values: list[Any] = []
        failed: dict[str, list[int]] = {}
        for code, text in enumerate(self.distinct):
            try:
                values.append(read(text) if text else None)
            except ValueError as error:
                values.append(None)
                failed.setdefault(str(error), []).append(code)
        return values, [
            Fault(np.isin(self.codes, codes), header, self, cause)
            for cause, codes in failed.items()
        ]


@dataclass(frozen=True)
class Grid:
    """Rows of a sheet, with the numbers that a spreadsheet would show beside them."""

    columns: list[Cells]
    row_numbers: np.ndarray

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]], first_row: int = 1) -> "Grid":
        width = max(map(len, rows), default=0)
        padded = (row if len(row) == width else [*row, *[""] * (width - len(row))] for row in rows)
        columns = [Cells.of(column) for column in zip(*padded, strict=True)]
        return cls(columns, np.arange(first_row, first_row + len(rows)))

    @classmethod
    def joined(cls, grids: list["Grid"]) -> "Grid":
        width = max((len(grid.columns) for grid in grids), default=0)
        columns = [
            Cells(pa.concat_arrays([grid.column(index).texts for grid in grids]))
            for index in range(width)
        ]
        return cls(columns, np.concatenate([np.arange(0), *(grid.row_numbers for grid in grids)]))

    def __len__(self) -> int:
        return len(self.row_numbers)

    def column(self, index: int) -> Cells:
        if index < len(self.columns):
            return self.columns[index]
        return Cells.of(pa.nulls(len(self), pa.large_string()))

    def row(self, position: int) -> list[str]:
        return [column[position] for column in self.columns]

    def between(self, start: int, stop: int) -> "Grid":
        columns = [Cells(column.texts[start:stop]) for column in self.columns]
        return Grid(columns, self.row_numbers[start:stop])

    @cached_property
    def filled_counts(self) -> np.ndarray:
        return sum((column.filled for column in self.columns), np.zeros(len(self), np.int16))
