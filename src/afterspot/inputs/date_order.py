"""Decides whether the dates of a column have the day or the month first."""

import re
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from afterspot.errors import InputError
from afterspot.inputs import times
from afterspot.inputs.cells import Cells, Grid
from afterspot.inputs.settings import DateOrder
from afterspot.inputs.words import shown, words

if TYPE_CHECKING:
    from afterspot.inputs.reading import Reading

_TWO_WAY_DATE = r"(?:^|[^\d./-])(\d\d?)([./ -])(\d\d?)[./ -](?:\d{4}|\d\d)(?:$|[^\d./:-])"


def _orders_shown(texts: list[str]) -> dict[DateOrder, list[str]]:
    proofs: dict[DateOrder, list[str]] = {}
    for text in texts:
        for first, _, second in re.findall(_TWO_WAY_DATE, text):
            if min(int(first), int(second)) <= 12 < max(int(first), int(second)) <= 31:
                order: DateOrder = "day_first" if int(first) > 12 else "month_first"
                proofs.setdefault(order, []).append(text)
    return proofs


def _order_by_weekdays(dates: Cells, grid: Grid) -> DateOrder | None:
    def named(text: str) -> int:
        return next((times.WEEKDAYS[w] for w in words(text)[:1] if w in times.WEEKDAYS), -1)

    def actual(order: DateOrder, text: str) -> int:
        day = times.attempt(times.read_date, text, order)
        return times.weekday_of(day.micros) if day else -2

    orders: tuple[DateOrder, ...] = ("day_first", "month_first")
    weekdays = [dates.each(partial(actual, order), int) for order in orders]
    is_dated = weekdays[0] >= 0
    for cells in [dates, *(column for column in grid.columns if len(column.distinct) < 30)]:
        if cells is not dates and sum(t.isalpha() for t in cells.distinct) == 0:
            continue
        stated = cells.each(named, int)
        agreeing = [int((stated == days).sum()) for days in weekdays]
        if max(agreeing) >= 0.8 * is_dated.sum() and min(agreeing) < max(agreeing):
            return orders[int(np.argmax(agreeing))]
    return None


def _refuse_half_converted(dates: Cells, two_way: list[re.Match[str]]) -> None:
    """A spreadsheet of another country swaps the dates that it can, and leaves the rest as text."""
    pairs = [sorted((int(found[1]), int(found[3]))) for found in two_way]
    if not pairs or any(day <= 12 for _, day in pairs):
        return
    months = {month for month, _ in pairs}
    typed = [found for text in dates.distinct if (found := re.match(r"\d{4}-(\d\d)-(\d\d)", text))]
    swapped = [f[0] for f in typed if int(f[2]) in months and int(f[1]) not in months]
    if swapped and all(int(found[2]) <= 12 for found in typed):
        raise InputError(
            f"a spreadsheet seems to have swapped day and month in {swapped[0]}, and left "
            f"{shown(two_way[0].string)} as text. Use the file as it was first exported"
        )


def date_order(dates: Cells, grid: Grid, reading: "Reading") -> DateOrder | None:
    two_way = [found for text in dates.distinct if (found := re.search(_TWO_WAY_DATE, text))]
    _refuse_half_converted(dates, two_way)
    if reading.options.date_order or not two_way:
        return reading.options.date_order
    firsts = {int(found[1]) for found in two_way}
    lasts = {found[0][-2:] for found in two_way if re.fullmatch(r"(\d\d\D){2}\d\d", found[0])}
    if len(firsts) == 1 and min(firsts) > 12 and len(lasts) > 1:
        # Read day first, every row would be on one day of the month, in different years.
        raise InputError(f"{shown(two_way[0][0])} may have the year first. Set `date_order`")
    proofs = _orders_shown(dates.distinct)
    if len(proofs) == 2:
        first, second = (texts[0] for texts in proofs.values())
        rows = [
            grid.row_numbers[dates.codes == dates.distinct.index(t)][0] for t in (first, second)
        ]
        raise InputError(
            f"row {rows[0]} has the date {shown(first)} and row {rows[1]} has {shown(second)}, "
            "with day and month the other way round. Correct one, or set `date_order`"
        )
    order = next(iter(proofs), None)
    why = f"as {shown(proofs[order][0])} shows" if order else ""
    if not order and (order := _order_by_weekdays(dates, grid)):
        why = "as the weekdays show"
    if not order and len(proofs := _orders_shown(reading.texts_of_file())) == 1:
        [(order, [text, *_])] = proofs.items()
        why = f"as {shown(text)} elsewhere in the file shows"
    if not order and all(found[2] == "." for found in two_way):
        order, why = "day_first", "as dates with dots are"
    if order:
        reading.account.note(f"Dates are {order.replace('_', ' ')}, {why}.")
    return order
