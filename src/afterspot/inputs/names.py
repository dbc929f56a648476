"""Makes each name one spelling across all inputs, and fills in the brand."""

import re
from collections import Counter
from collections.abc import Callable

import pyarrow as pa

from afterspot.errors import InputError
from afterspot.inputs.parts import Part, Store
from afterspot.inputs.words import (
    TOTAL_ALONE,
    listed,
    name_key,
    phrase,
    read_id,
    spelling_rank,
    sql_text,
)

DEFAULT_BRAND = "default"
_NATIONAL = ("national", "nationwide", "natl", "network", "bundesweit", "ulusal")
_ALL_CHANNELS = ("all", "all channels", "all traffic", "all users")
_TOTALLED = ("channel", "market", "station", "postal_code")


def _counts(parts: list[Part], column: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for part in parts:
        for group in part.census:
            if group.get(column) is not None:
                counts[group[column]] += group["row_count"]
    return counts


def _commonest_spelling(parts: list[Part], column: str) -> Callable[[str], str | None]:
    """The spot logs' spelling goes first, so that airings keep their ids when traffic is added."""

    def key(label: str) -> str:
        # WXAA-TV is WXAA's full call sign.
        return re.sub(r"^([kw][a-z]{2,3})-tv$", r"\1", name_key(label))

    chosen: dict[str, str] = {}
    for among in ([part for part in parts if part.reading.spec.name == "spots"], parts):
        tidied: Counter[str] = Counter()
        for text, count in _counts(among, column).items():
            tidied[read_id(text) or ""] += count
        for label in sorted(tidied, key=lambda label: spelling_rank(label, tidied[label])):
            chosen.setdefault(key(label), label)
    return lambda text: chosen[key(read_id(text) or "")] or None


def _postal_spelling(parts: list[Part]) -> Callable[[str], str | None]:
    def compact(text: str) -> str:
        code = (read_id(text) or "").upper()
        return re.sub(r"^(ZCTA5|860\w{4}US|D-)|^'|^=\"|\"$", "", code).replace(" ", "")

    areas = [part for part in parts if part.reading.spec.name == "areas"]
    known = set(map(compact, _counts(areas, "postal_code")))
    codes = set(map(compact, _counts(parts, "postal_code")))
    # Four digits are a whole code in Austria or Australia, and a ZIP that lost its 0 among ZIPs.
    has_zips = any(re.fullmatch(r"\d{5}(-\d{4})?", code) for code in codes)

    def spell(text: str) -> str | None:
        code = compact(text)
        if code not in known and (found := re.fullmatch(r"(\d{4,5})-?\d{4}", code)):
            code = found[1] if has_zips else code
        return code.zfill(5) if has_zips and re.fullmatch(r"\d{3,4}", code) else code or None

    return spell


def _respell(store: Store, part: Part, column: str, spell: Callable[[str], str | None]) -> None:
    spellings = {text: spell(text) for text in _counts([part], column)}
    if column == "market" and part.reading.spec.name == "spots":
        spellings |= {text: None for text in spellings if phrase(text) in _NATIONAL}
    changed = {text: name for text, name in spellings.items() if text != name}
    if not changed:
        return
    table = store.keep(
        pa.table({"was": list(changed), "now": pa.array(changed.values(), pa.string())})
    )
    part.query = (
        f"select r.* replace (case when s.was is null then r.{column} else s.now end as {column}) "
        f"from ({part.query}) as r left join {table} as s on r.{column} = s.was"
    )
    for group in part.census:
        group[column] = spellings.get(group[column])
    if column != "postal_code":
        pairs = [f"{text!r} as {name!r}" for text, name in sorted(changed.items()) if name]
        if pairs:
            part.account.note(f"Read {column} {', '.join(pairs[:8])}.")


def unify_names(store: Store, parts: list[Part]) -> None:
    for column in sorted({c.name for part in parts for c in part.reading.spec.names}):
        having = [part for part in parts if part.reading.spec.column(column)]
        is_postal = column == "postal_code"
        spell = _postal_spelling(having) if is_postal else _commonest_spelling(having, column)
        for part in having:
            _respell(store, part, column, spell)
            totals = [
                t for t in _counts([part], column) if TOTAL_ALONE.fullmatch(t.lower().rstrip(":"))
            ]
            if column == "channel" and part.reading.spec.name == "sessions":
                totals += [t for t in _counts([part], column) if phrase(t) in _ALL_CHANNELS]
            if totals and column in _TOTALLED and len(_counts([part], column)) > len(totals):
                rows = store.row_numbers(
                    part.where(f"{column} in ({', '.join(map(sql_text, totals))})")
                )
                part.drop(store, rows, "skipped", "a total")


def fill_brands(parts: list[Part]) -> None:
    """A row with no brand takes the only one. In `customers`, no brand means no buyer list."""
    brands = sorted(_counts(parts, "brand")) or [DEFAULT_BRAND]
    for part in parts:
        spec = part.reading.spec
        if spec.name == "customers" or not spec.column("brand"):
            continue
        if all(group["brand"] for group in part.census):
            continue
        if len(brands) > 1:
            raise InputError(
                f"{part.name} has rows with no brand, and the inputs name several: "
                f"{listed(brands)}. Give every row a brand, or set `brand` for the file under "
                f"inputs.{spec.name}.files in afterspot.yml."
            )
        part.query = f"select * replace ({sql_text(brands[0])} as brand) from ({part.query})"
        for group in part.census:
            group["brand"] = brands[0]
