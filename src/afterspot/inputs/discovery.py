"""Finds each input's files in the data folder."""

import difflib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from afterspot.errors import InputError
from afterspot.inputs.aliases import ALIASES_FILE
from afterspot.inputs.schema import INPUTS
from afterspot.inputs.words import phrase
from afterspot.publish import PUBLIC_NAMES, STATE

TEXT = (".csv", ".tsv", ".txt", ".tab", ".psv")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
PARQUET = (".parquet", ".pq")
# Formats in which logs do arrive. Passing over one would lose its airings.
UNREADABLE = (".pdf", ".zip", ".7z", ".rar", ".xml", ".htm", ".html", ".numbers", ".avro", ".gz")
_OURS = ("afterspot.yml", ALIASES_FILE)
_CORRECTED = re.compile(
    r"\b(corrected|corrections?|revised|revision|rev ?\d*|amended|korrigiert|korrektur"
    r"|updated|v[2-9]|duzeltilmis|duzeltme|revize)\b"
)


@dataclass
class Found:
    files: dict[str, list[Path]] = field(default_factory=dict)
    others: dict[str, str] = field(default_factory=dict)


def extension(path: Path) -> str:
    """Return the extension in lower case, looking through the `.gz` of a text file."""
    inner = Path(path.stem).suffix.lower()
    return inner if path.suffix.lower() == ".gz" and inner in TEXT + JSON else path.suffix.lower()


def is_correction(source_file: str) -> bool:
    return bool(_CORRECTED.search(phrase(source_file)))


def precedence(source_file: str) -> tuple[bool, list[str]]:
    """Sort files from earliest to latest: by name, with numbers as numbers, corrections last."""
    stem = re.sub(r"\.\w+$", "", source_file.lower())
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), stem)
    return is_correction(source_file), [padded, source_file]


def _is_litter(name: str) -> bool:
    """Hidden files, Office's lock files and the markers that exports leave."""
    return name.startswith((".", "~$")) or name in ("Thumbs.db", "desktop.ini", "__MACOSX")


def _is_output(entry: Path) -> bool:
    """`--out` may be the data folder, or a folder in it."""
    if entry.name in PUBLIC_NAMES:
        return (entry.parent / STATE).is_dir()
    return _input_name(entry) not in INPUTS and os.access(entry / STATE, os.F_OK)


def _input_name(entry: Path) -> str:
    stem = entry.name if entry.is_dir() else entry.name.partition(".")[0]
    return re.sub(r"[ -]", "_", stem.strip().lower())


def _files_under(path: Path, seen: set[Path]) -> Iterator[Path]:
    """`rglob` would silently pass over a linked folder, and one that may not be read."""
    if not path.is_dir():
        yield path
    elif path.resolve() not in seen:
        seen.add(path.resolve())
        try:
            entries = sorted(path.iterdir())
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None
        for entry in entries:
            if not _is_litter(entry.name):
                yield from _files_under(entry, seen)


def find_files(data_dir: Path | None) -> Found:
    """Return each input's files, and why every other file is not read."""
    found = Found()
    if data_dir is None:
        return found
    for entry in sorted(data_dir.iterdir()):
        name = _input_name(entry)
        if _is_litter(entry.name) or entry.name in _OURS or _is_output(entry):
            continue
        if name not in INPUTS:
            near = [known for known in INPUTS if name.startswith(known)]
            near = near or difflib.get_close_matches(name, INPUTS, n=1, cutoff=0.75)
            fix = f" To read it, put it in a folder named {near[0]}." if near else ""
            found.others[entry.name] = f"Not read: it is not named after an input.{fix}"
            continue
        for path in _files_under(entry, set()):
            relative = path.relative_to(data_dir)
            if extension(path) in TEXT + WORKBOOKS + JSON + PARQUET:
                found.files.setdefault(name, []).append(path)
            elif extension(path) in UNREADABLE:
                raise InputError(
                    f"{relative.as_posix()}: {extension(path)} files cannot be read. Replace it "
                    "with CSV, XLSX or Parquet, or move it out of the data folder."
                )
            else:
                found.others[relative.as_posix()] = "Not read: it is not a table."
    return found
