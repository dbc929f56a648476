"""Says which of our columns a header may name, by seeds/column_aliases.csv and by its words."""

import csv
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from afterspot import PROJECT_DIR
from afterspot.errors import InputError
from afterspot.inputs.schema import INPUTS, Input
from afterspot.inputs.words import phrase, words
from afterspot.inputs.zones import ZONE_WORDS

ALIASES_FILE = "column_aliases.csv"
TIME_PARTS = ("year", "month", "day", "hour", "minute", "second", "meridiem")
# Columns that steer the reading of an input, and are not loaded.
_HELPERS = {
    "spots": ("status", "not_aired", "timezone", "currency"),
    "responses": ("currency",),
    "market_outcomes": ("currency",),
    "geo_tests": ("currency",),
    "sessions": ("event_name", "session_id"),
}
# Added to an alias's place in the seed. The lowest rank wins.
BY_WORDS, SCHEDULED = 10_000, 20_000

_CURRENCY_WORDS = ("usd", "eur", "gbp", "cad", "chf", "tl", "try")
_UNIT_WORDS = {"000", "000s", "in", "local", *_CURRENCY_WORDS, *ZONE_WORDS}
_TIME = r"\b(time|date|datetime|timestamp|dt|tm)\b|zeit\b|datum\b|\bsaati?\b|\btarihi?\b"
# Between the seed's aired times, which come first in it, and its plain ones.
_AFTER_AIRED_ALIASES = 50
AIRED = re.compile(
    r"\b(air|aired|airing|actual|act|as ?run|ran|hit|exact|log|logged|detect\w*|ist|gerceklesen)\b"
)
PLANNED = re.compile(r"\b(sch|sched\w*|plan\w*|ordered|booked|estimated|soll\w*|geplant\w*)\b")
_NOT_THE_AIRING = r"\b(end|period|range|week|wk|month|zone|rotation|flight|program|length|slot)\b"
_NOT_AN_AMOUNT = r"\b(per|cpm|cpp|cpt|type|class|card|code|id|no|date|currency|rank|index)\b"
_PER_AUDIENCE = r"\b(cpm|cpp|cpt|tkp|per (1 ?000|000|thousand|mille|point))\b"
_NOT_A_COST = rf"{_NOT_AN_AMOUNT}|\b(response|conversion|clearance|exchange|tax|commission)\b"
# For spot logs, whose headers no list can exhaust: the words that suggest a column, and that veto.
_SUGGESTIONS = {
    "cost": (r"\b(rate|cost|spend|price|amount|netto|brutto)\b|preis\b", _NOT_A_COST),
    "duration_s": (r"\b(length|len|duration|dur)\b|lange\b|dauer\b", r"\b(prog\w*|break|pod)\b"),
    "impressions": (r"\b(imps?|impr|impressions?)\b", _NOT_AN_AMOUNT),
    "grp": (r"\b(grps?|trps?|rtg|rating|tvr)\b", _NOT_AN_AMOUNT),
    "creative": (r"\b(isci|ad ?id)\b", r"\btitle\b"),
    "program": (r"\b(program|programme)\b", r"\b(id|type|genre|start|end|time|length|duration)\b"),
    "station": (r"\b(station|network|call letters)\b", r"\b(type|group|owner|time|date|rate)\b"),
}


def targets_of(spec: Input) -> list[str]:
    """Return every name that `columns` may map."""
    parts = TIME_PARTS if spec.times else ()
    return [*(column.name for column in spec.columns), *_HELPERS.get(spec.name, ()), *parts]


def header_key(header: str) -> str:
    return "".join(words(header))


@dataclass(frozen=True)
class Aliases:
    """`ranks[key][target]` is how well a header with that key names the target."""

    spec: Input
    ranks: dict[str, dict[str, int]]

    def match(self, header: str) -> dict[str, int]:
        if not header or len(header) > 120:
            return {}
        # A demographic may be called "Market (rank)", so only an exact alias takes a column.
        forms = [header_key(header)]
        if self.spec.others != "demographics":
            bare = re.sub(r"[(\[].*?[)\]]", " ", header)
            forms += [header_key(bare), "".join(w for w in words(bare) if w not in _UNIT_WORDS)]
        ranks = next((self.ranks[form] for form in forms if form in self.ranks), {})
        if self.spec.name != "spots":
            return ranks
        text = phrase(header)
        if re.search(_PER_AUDIENCE, text) and forms[0] not in self.ranks:
            return {}
        ranks = ranks or _suggested(text)
        return {name: rank + SCHEDULED * bool(PLANNED.search(text)) for name, rank in ranks.items()}


def _suggested(text: str) -> dict[str, int]:
    suggested = {
        target: BY_WORDS
        for target, (suggestion, veto) in _SUGGESTIONS.items()
        if re.search(suggestion, text) and not re.search(veto, text)
    }
    # A bare "Actual" is taken only if its values turn out to be times.
    if (re.search(_TIME, text) or not suggested) and not re.search(_NOT_THE_AIRING, text):
        if PLANNED.search(text):
            return {"aired_at": BY_WORDS}
        if AIRED.search(text):
            # Ahead of a plain "Time", which beside it is the scheduled one.
            return {"aired_at": _AFTER_AIRED_ALIASES}
    return dict(list(suggested.items())[:1])


def _read(path: Path) -> list[tuple[str, str, str]]:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as stream:
        rows = list(csv.DictReader(stream, restval=""))
    aliases = []
    for number, row in enumerate(rows, 2):
        name, target, alias = (row.get(key, "").strip() for key in ("input", "column", "alias"))
        if not alias or (
            name != "all" and (name not in INPUTS or target not in targets_of(INPUTS[name]))
        ):
            raise InputError(
                f"{path.name}, row {number}: under the header `input,column,alias`, each row needs "
                "an input (or `all`), one of its columns and an alias."
            )
        aliases.append((name, target, header_key(alias)))
    return aliases


@cache
def _seed() -> list[tuple[str, str, str]]:
    return _read(PROJECT_DIR / "seeds" / ALIASES_FILE)


def load_aliases(spec: Input, data_dir: Path | None) -> Aliases:
    """Our own name ranks first, then the user's aliases, then the seed's, each in file order."""
    own = data_dir / ALIASES_FILE if data_dir else None
    users = _read(own) if own and own.exists() else []
    targets = targets_of(spec)
    ranks: dict[str, dict[str, int]] = {}
    for column in spec.columns:
        ranks[header_key(column.name)] = {column.name: -BY_WORDS}
    for rank, (name, target, key) in [*enumerate(users, -len(users)), *enumerate(_seed(), 2)]:
        if name in (spec.name.removesuffix("_seconds"), spec.name, "all"):
            # `time` stands for an input's first date or time column.
            target = spec.times[0].name if target == "time" and spec.times else target
            if target in targets:
                ranks.setdefault(key, {}).setdefault(target, rank)
    return Aliases(spec, ranks)
