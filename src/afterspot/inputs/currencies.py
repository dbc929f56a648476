"""Finds the currency of each amount, and converts those that have a rate."""

import numpy as np

from afterspot.inputs.cells import Grid
from afterspot.inputs.numbers import currency_of
from afterspot.inputs.reading import Reading
from afterspot.inputs.words import read_label


def _named(text: str) -> str:
    return currency_of(text) or (read_label(text) or "").upper()


def exchange_rates(name: str, grid: Grid, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's rate, and its currency if that has no rate."""
    layout = reading.layout
    amounts = grid.column(layout.columns[name])
    stated = np.full(len(grid), currency_of(layout.header(name)) or "", object)
    if "currency" in layout.columns and not any(stated):
        stated = grid.column(layout.columns["currency"]).each(_named, object)
        # A total names no currency of its own.
        if len(named := set(stated) - {""}) == 1:
            stated[:] = named.pop()
    signs = amounts.each(lambda text: currency_of(text) or "", object)
    # A bare $ gives way to a stated kind of dollar.
    is_vague = (signs == "") | ((signs == "USD") & np.isin(stated, ["CAD", "AUD", "NZD", "MXN"]))
    codes = np.where(amounts.matches("[1-9]"), np.where(is_vague, stated, signs), "")
    rates = np.ones(len(grid))
    for code in sorted(set(codes) - {""}):
        if rate := reading.options.exchange_rates.get(code):
            rates[codes == code] = rate
            codes[codes == code] = ""
            reading.account.note(f"Amounts in {code} are multiplied by {rate:g}.")
        else:
            reading.currencies.add(code)
    return rates, codes
