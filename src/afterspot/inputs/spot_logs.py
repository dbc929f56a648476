"""What only spot logs have: a station named outside the table, and spots that did not air."""

import re
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa

from afterspot.errors import InputError
from afterspot.inputs.account import at_rows
from afterspot.inputs.aliases import AIRED
from afterspot.inputs.cells import Grid
from afterspot.inputs.reading import Reading
from afterspot.inputs.words import listed, phrase, read_label, tidy

NOT_AIRED = re.compile(
    r"(spot |unit )?(pre ?empt(?![ia]ble)\w*|missed|cancel+(ed|ation)?|dna|dnr|unaired|bumped"
    r"|(did not|didn t|not?) (air|run|ran|clear|broadcast|transmit)\w*|deleted|displaced"
    r"|unplaced|dropped|pulled|credit\w*|void\w*|ausgefallen|ausfall|storn\w*|entfallen"
    r"|nicht (gesendet|ausgestrahlt)|iptal|yayinlanmadi)\b"
)
_HEADING_OF_MISSED = re.compile(
    r"(pre ?empt(s|ed|ions?)?|missed|cancell?ed|unaired|not aired|did not air)( spots| units)?"
)
_REMARKS = re.compile(r"(remarks?|comments?|notes?|bemerkung(en)?|aciklama)")
_STILL_TO_AIR = ("scheduled", "pending", "booked", "ordered")
_NO = ("0", "0 0", "n", "no", "false", "nein", "hayir")
_YES = ("1", "y", "yes", "true", "x", "ja", "evet")

_LABELLED = re.compile(
    r"(?i)(?:^|\| |\s\s)(?:station|network|channel|call letters|call sign|sender|kanal)"
    r"\s*(?::\s*\|?|\|)\s*([^|]+?)\s*(?:\||\s\s|$)"
)
_CALL_SIGN = re.compile(r"(?<![A-Za-z0-9])[KW][A-Z]{2,3}(?:-?(?:TV|DT|CD|LD)\d?|-D\d)?(?![A-Za-z])")
_NOT_CALL_SIGNS = re.compile(
    r"WEEK|WKS?|WKLY|WKND|WEST|WED|WEB|WITH|WORK|WAS|WHEN|WILL|WAVE|WIN|WIDE|KEY|KIDS|KING|KPIS?|KW"
)
_NETWORK = re.compile(
    r"(?<![A-Z0-9])(?:ESPN[2U]?|ESPNEWS|CNN|CNBC|MSNBC|HLN|FOX ?NEWS|FOX ?BUSINESS|FNC|FS[12]|TBS"
    r"|TNT|TRUTV|HGTV|TLC|AMC|BET|MTV2?|VH1|CMT|FXX?|SYFY|BRAVO|A&E|ION|METV|GSN|NEWSMAX|HALLMARK"
    r"|UNIVISION|TELEMUNDO|ABC|CBS|NBC|FOX|ITV[234]?|RTL ?2?|ZDF|ARD|PROSIEBEN|SAT\.?1|VOX|ATV"
    r"|TRT ?1|KANAL D|TV8|NEWSNATION|NAT ?GEO|LIFETIME|COMEDY CENTRAL|DISCOVERY"
    r"|(?:FOOD|USA|NFL|MLB|PARAMOUNT) NETWORK|(?:HISTORY|WEATHER|GOLF|TRAVEL) CHANNEL)"
    # A sister network, such as Fox Weather, is not its parent.
    r"(?: (?:SPORTS(?: ?[12])?|WEATHER|NEWS|DEPORTES|BUSINESS|WORLD|INTERNATIONAL|CLASSIC|LIFE|HER"
    r"|FAMILY|MYSTERY|MOVIES|DRAMA|WILD|PLUS|SOUL|LIVE|TOONS|ZWEI|GOLD|EN ESPANOL)(?![A-Z0-9]))*"
    r"(?![A-Z0-9])"
)


def _stations_named(text: str) -> list[str]:
    if labelled := _LABELLED.search(text):
        return [tidy(labelled[1])]
    signs = [sign for sign in _CALL_SIGN.findall(text) if not _NOT_CALL_SIGNS.fullmatch(sign)]
    return list(dict.fromkeys(signs or _NETWORK.findall(text.upper())))


def _station_of_sheet(reading: Reading) -> tuple[str, str] | None:
    path = PurePosixPath(reading.sheet.name.removesuffix(f"#{reading.sheet.title}"))
    labelled = [title for title in reading.titles if _LABELLED.search(title)]
    in_capitals = [word.upper() for word in re.findall(r"[a-zA-Z]+", path.stem) if len(word) == 4]
    places = [
        *((title, "a title row") for title in reversed(labelled)),
        (reading.sheet.title, "the sheet's name"),
        (path.stem, "the file's name"),
        *((title, "a title row") for title in reversed(reading.titles)),
        (path.parent.name, "the folder's name"),
        (" ".join(in_capitals), "the file's name"),
    ]
    for text, place in places:
        if len(names := _stations_named(text)) > 1:
            raise InputError(
                f"it has no station column, and {place} names several: {listed(names)}. "
                "Set `station`"
            )
        if names:
            return names[0], place
    return None


def stations_from_titles(grid: Grid, is_heading: np.ndarray, reading: Reading) -> pa.Array:
    """Give each row the station of the heading above it, or else of the sheet."""
    stations = np.full(len(grid), None, object)
    if named := _station_of_sheet(reading):
        stations[:] = named[0]
        reading.account.note(f"The station, {named[0]}, is taken from {named[1]}.")
    for position in np.flatnonzero(is_heading).tolist():
        if len(names := _stations_named(title_of(grid.row(position)))) == 1:
            stations[position:] = names[0]
            row = grid.row_numbers[position]
            reading.account.note(f"From row {row} the station is {names[0]}, as that row says.")
    if len(grid) and stations[-1] is None:
        raise InputError(
            "no column, title or file name gives the station. Set `station`, or name its column "
            f"with `columns: {{station: YOUR_COLUMN}}`. The columns are "
            f"{listed(reading.layout.headers, 30)}"
        )
    return pa.array(stations, pa.string())


def with_stations_filled_down(grid: Grid, reading: Reading) -> Grid:
    """A grouped report names each station only on the first of its rows."""
    places = reading.layout.columns
    if "station" not in places or "aired_at" not in places:
        return grid
    stations = grid.column(places["station"])
    is_timed = grid.column(places["aired_at"]).matches(r"^\d")
    is_named, is_blank = is_timed & stations.filled, is_timed & ~stations.filled
    repeats = np.diff(stations.codes[is_named]) == 0
    if is_blank.sum() < max(2, is_named.sum() / 2) or repeats.any() or not is_named.any():
        return grid
    positions = np.arange(len(grid))
    above = np.maximum.accumulate(np.where(is_named, positions, -1))
    columns = list(grid.columns)
    columns[places["station"]] = stations.take(np.where(is_blank & (above >= 0), above, positions))
    rows = at_rows(grid.row_numbers[is_blank])
    reading.account.note(f"The station of {rows} is the one last named above.")
    return Grid(columns, grid.row_numbers)


def title_of(row: list[str]) -> str:
    return " | ".join(filter(None, row))


def _says_missed(text: str) -> bool:
    return bool(_HEADING_OF_MISSED.fullmatch(phrase(text)))


def did_not_air(grid: Grid, lacks_clock: np.ndarray, reading: Reading) -> np.ndarray:
    """Find the rows that a status, or an empty aired time beside a date, says did not air."""
    layout = reading.layout
    missed = np.zeros(len(grid), bool)
    if "status" in layout.columns:
        status = grid.column(layout.columns["status"])
        missed |= status.each(lambda text: bool(NOT_AIRED.match(phrase(text))))
        # Under "Status", an N with no Y beside it may stand for normal or national.
        if phrase(layout.header("status")) != "status" or set(map(phrase, status.distinct)) & set(
            _YES
        ):
            missed |= status.each(lambda text: phrase(text) in _NO)
        if any(AIRED.match(phrase(text)) for text in status.distinct):
            missed |= status.each(lambda text: phrase(text) in _STILL_TO_AIR)
    if "not_aired" in layout.columns:
        flags = grid.column(layout.columns["not_aired"])
        missed |= flags.each(lambda t: bool(NOT_AIRED.match(phrase(t))) or phrase(t) in _YES)
    for index in layout.others:
        if _REMARKS.fullmatch(phrase(layout.headers[index])):
            missed |= grid.column(index).each(_says_missed)
    if "aired_at" in layout.columns:
        clock = grid.column(layout.columns["aired_at"])
        missed |= clock.each(lambda t: ":" not in t and bool(NOT_AIRED.match(phrase(t))))
        is_as_run = "aired_at.date" in layout.columns and AIRED.search(
            phrase(layout.header("aired_at"))
        )
        if layout.schedule is not None or is_as_run:
            missed |= lacks_clock
    for position in np.flatnonzero(lacks_clock & ~missed)[:10_000]:
        missed[position] = any(NOT_AIRED.match(phrase(text)) for text in grid.row(position))
    return missed


def listed_as_missed(grid: Grid, headings: list[int], reading: Reading) -> np.ndarray:
    """Find the rows of a sheet or a section with a name such as "Preempted spots"."""
    missed = np.zeros(len(grid), bool)
    above = [reading.sheet.title, *reading.titles[-1:]]
    missed[:] = any(map(_says_missed, above))
    for position in headings:
        title = title_of(grid.row(position))
        # A bare "Missed" right under a row is a remark on that row.
        is_remark = position > 0 and grid.filled_counts[position - 1] > 1 and title[-1] not in "sS"
        missed[position:] = _says_missed(title) and not is_remark
    return missed


def note_statuses(grid: Grid, is_loaded: np.ndarray, reading: Reading) -> None:
    """Stations have codes of their own, and a count of 3 spots is still read as one."""
    if "status" not in reading.layout.columns:
        return
    texts = grid.column(reading.layout.columns["status"]).take(np.flatnonzero(is_loaded)).distinct
    if others := [t for t in texts if t and phrase(t) not in _YES and not AIRED.match(phrase(t))]:
        header = reading.layout.header("status")
        reading.account.note(f"A row whose `{header}` is {listed(others)} is read as one airing.")


def attributes(grid: Grid, reading: Reading) -> pa.Array:
    """Keep every other column, by its header."""
    layout = reading.layout
    labels = [grid.column(index).each(read_label, object) for index in layout.others]
    headers = [layout.headers[index] for index in layout.others]
    rows = [
        [pair for pair in zip(headers, row, strict=True) if pair[1] is not None]
        for row in (zip(*labels, strict=True) if labels else [()] * len(grid))
    ]
    return pa.array(rows, pa.map_(pa.string(), pa.string()))
