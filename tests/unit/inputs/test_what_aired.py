from datetime import date

import pytest

from afterspot.errors import InputError
from afterspot.inputs.numbers import read_length_s

HEADER = "Station,Date,Time,Cost"
AIRED = "WXAA,3/13/2026,18:27:36,100"
OTHER = "WXAA,3/14/2026,19:00:00,100"
ONLY_THE_FIRST = ["2026-03-13 18:27:36"]


def lines(*rows):
    return "\n".join(rows)


def sheet(*rows):
    return [row.split(",") for row in rows]


@pytest.mark.parametrize(
    ("text", "seconds"), [("00:01:00", 60), ("0:02:00", 120), ("01:00:00", 60)]
)
def test_whole_minutes_are_not_seconds(text, seconds):
    assert read_length_s(text) == seconds


@pytest.mark.parametrize(
    ("header", "kept", "missed"),
    [
        ("Status", "Preemptible", "Spot Preempted"),
        ("Status", "Cancellable", "Did not broadcast"),
        ("Remarks", "Preempted 3/12 and made good", "PREEMPTED"),
    ],
)
def test_wordings_of_what_aired(read, header, kept, missed):
    text = lines(f"{HEADER},{header}", f"{AIRED},{kept}", f"{OTHER},{missed}")
    assert read({"spots.csv": text}).times() == ONLY_THE_FIRST


def test_an_unknown_status_is_noted(read):
    loaded = read({"spots.csv": lines(f"{HEADER},Status", f"{AIRED},Aired", f"{OTHER},PE")})
    assert "`Status` is 'PE' is read as one airing" in loaded.notes("spots.csv")


@pytest.mark.parametrize(
    "files",
    [
        {"spots.xlsx": {"Log": sheet(HEADER, AIRED), "Preempts": sheet(HEADER, OTHER)}},
        {"spots.csv": lines(HEADER, AIRED, "", "Preempted Spots", HEADER, OTHER)},
        {"spots.csv": lines("Missed spots", HEADER, OTHER, "Aired spots", AIRED)},
    ],
)
def test_a_list_of_preempted_spots_did_not_air(read, files):
    assert read(files).times() == ONLY_THE_FIRST


@pytest.mark.parametrize("missed", ["23:00:00,100,Preempted", ",100,Preempted"])
def test_a_correction_withdraws_the_spot_of_its_last_day(read, missed):
    files = {
        "spots/a.csv": lines(HEADER, AIRED, OTHER, "WXAA,3/15/2026,10:00:00,1"),
        "spots/a revised.csv": lines(f"{HEADER},Status", f"{AIRED},", f"WXAA,3/14/2026,{missed}"),
    }
    times = read(files, timezone="America/New_York").times()
    assert sorted(times) == ["2026-03-13 22:27:36", "2026-03-15 14:00:00"]


def test_a_schedule_beside_its_post_log_does_not_count_twice(read):
    files = {
        "spots/post.csv": lines(HEADER, AIRED),
        "spots/pre.csv": lines("Station,Date,Scheduled Time", "WXAA,3/13/2026,18:25:00"),
    }
    with pytest.raises(InputError, match="only scheduled times"):
        read(files)
    replacing = {"spots": {"files": {"post.csv": {"overlap": "replace"}}}}
    assert read(files, inputs=replacing).times() == ONLY_THE_FIRST


def test_sister_stations_in_file_names_stay_apart(read):
    names = ["Fox", "Fox Sports 1", "Fox Weather", "WXAA", "WXAA-D2"]
    loaded = read({f"spots/{name} log.csv": "Date,Time\n3/13/2026,18:27:36" for name in names})
    assert sorted(loaded["spots"].station) == [name.upper() for name in names]


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"spots.csv": lines(HEADER, AIRED, "*WXAA,3/14/2026,18:77:36,100")}, "18:77:36"),
        ({"spots.xlsx": {"A": sheet(HEADER, AIRED), "B": sheet("WXBB,3/13/2026,08:27,1")}}, "#B"),
        ({"spots.csv": lines("station,aired_at", *["A,2026-03-13 00:00:00"] * 3)}, "midnight"),
        ({"spots.csv": lines(HEADER, "A,26/03/13,18:27,1", "A,26/03/14,18:27,1")}, "year first"),
    ],
)
def test_doubtful_rows_are_refused_and_not_lost_or_guessed(read, files, problem):
    with pytest.raises(InputError, match=problem):
        read(files)


@pytest.mark.parametrize(
    "row", [f'"{OTHER}\n{AIRED}', OTHER.replace(",", ";"), "WXAA 3/14/2026 6:27 PM $100"]
)
def test_a_row_in_one_cell_is_no_note(read, row):
    with pytest.raises(InputError, match="row 3"):
        read({"spots.csv": lines(HEADER, AIRED, row)})


@pytest.mark.parametrize(
    "note",
    ['"Printed 3/15/2026 10:02 AM, page 1"', "Program: Central Time", "Mountain Time Stories"],
)
def test_notes_with_times_change_nothing(read, note):
    assert read({"spots.csv": lines(HEADER, AIRED, note)}).times() == ONLY_THE_FIRST


def test_a_correction_in_which_nothing_aired_is_not_ignored(read):
    files = {
        "spots/a.csv": lines(HEADER, AIRED, OTHER),
        "spots/a revised.csv": lines(f"{HEADER},Status", f"{OTHER},Preempted"),
    }
    with pytest.raises(InputError, match="named as a correction"):
        read(files)
    replacing = {"spots": {"files": {"a revised.csv": {"overlap": "replace"}}}}
    assert read(files, inputs=replacing).times() == ONLY_THE_FIRST


def test_dates_that_a_spreadsheet_half_converted_are_refused(read):
    def log(typed):
        return {
            "spots.xlsx": {"A": [*sheet(HEADER, "A,13/03/2026,18:27,1"), ["A", typed, "18:27"]]}
        }

    with pytest.raises(InputError, match="swapped day and month in 2026-12-03"):
        read(log(date(2026, 12, 3)))
    assert read(log(date(2026, 3, 12))).times()[1] == "2026-03-12 18:27:00"


def test_a_network_may_start_with_a_digit(read):
    spots = read({"spots.csv": "Net,Date,Time,Rate\n5STAR,3/13/2026,18:27,7"})["spots"]
    assert (spots.station[0], spots.cost[0]) == ("5STAR", 7)


def test_a_remark_under_a_row_is_no_heading_of_the_rest(read):
    assert ONLY_THE_FIRST[0] in read({"spots.csv": lines(HEADER, OTHER, "Missed", AIRED)}).times()
