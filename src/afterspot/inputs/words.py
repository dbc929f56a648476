"""Tidies text, and reduces it to keys that survive retyping."""

import re
import unicodedata
from functools import lru_cache

# What databases and spreadsheets write for nothing. "None" and "NA" can be real categories.
MISSING_TEXT = ("", "null", "nan", "n/a", "#n/a", "\\n", "<na>", "-", "--", "(not set)")
MISSING_NUMBER = (*MISSING_TEXT, "na", "n.a.", "none", "nat", ".", "\u2013", "\u2014", "k.a.")

_TOTAL = (
    r"(?:(?:grand|sub|overall|report) ?)?totals?|sum|(?:zwischen|gesamt|end)?summe"
    r"|gesamt(?:ergebnis)?|insgesamt|(?:genel |ara )?toplam"
)
TOTAL_ALONE = re.compile(rf"(?:{_TOTAL})")
TOTAL_WORD = re.compile(rf"\b(?:{_TOTAL})\b")

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\ufeff]")
_WORD_EDGE = re.compile(r"(?<=[a-z])(?=[A-Z])")


def tidy(text: str) -> str:
    """Compose accents, drop invisible characters and make every run of white space one space."""
    if not (text.isascii() and text.isprintable()):
        text = _INVISIBLE.sub("", unicodedata.normalize("NFC", text))
    return " ".join(text.split())


def folded(text: str) -> str:
    """Return the text in lower case and plain width, with Turkish's four i's as one."""
    if text.isascii():
        return text.lower()
    lowered = unicodedata.normalize("NFKC", text).casefold()
    return lowered.replace("i\u0307", "i").replace("\u0131", "i")


def name_key(text: str) -> str:
    """Return what two spellings of one name have in common."""
    return folded(tidy(text)).replace(" ", "").rstrip(".")


@lru_cache(maxsize=20_000)
def words(text: str) -> tuple[str, ...]:
    """Split a header or a title into lower-case words without accents."""
    decomposed = unicodedata.normalize("NFKD", folded(_WORD_EDGE.sub(" ", text)))
    bare = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return tuple(re.findall(r"[^\W_]+", bare.replace("#", " no ")))


def phrase(text: str) -> str:
    return " ".join(words(text))


def read_label(text: str) -> str | None:
    label = tidy(text)
    return None if label.lower() in MISSING_TEXT else label


def spelling_rank(label: str, count: int) -> tuple[int, bool, str]:
    """Sort the spellings of a name: the commonest first, and then one in mixed case."""
    return -count, label in (label.upper(), label.lower()), label


def read_id(text: str) -> str | None:
    """Read an identifier, less the `.0` that it gains in a column of floats."""
    label = read_label(text)
    return re.sub(r"^(\d+)\.0+$", r"\1", label) if label and "." in label else label


def shown(text: str) -> str:
    """Quote a user's value for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: list[str], limit: int = 12) -> str:
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(map(shown, names[:limit])) + more


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def is_among_sql(text: str, lower_case_words: tuple[str, ...]) -> str:
    """A long `in` list would become a join, which DuckDB runs even for a column that is unused."""
    return f"list_contains([{', '.join(map(sql_text, lower_case_words))}], lower({text}))"


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
