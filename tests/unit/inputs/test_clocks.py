import pandas as pd
import pytest

from afterspot.errors import InputError
from afterspot.inputs.settings import checked_zone

NEW_YORK = "America/New_York"


@pytest.mark.parametrize(
    ("name", "region"), [("EST", NEW_YORK), ("MST", "America/Denver"), ("PDT", "Los_Angeles")]
)
def test_an_abbreviation_is_refused_as_a_setting_with_its_region(name, region):
    with pytest.raises(ValueError, match=region):
        checked_zone(name)


@pytest.mark.parametrize(
    ("above", "header", "below", "hour"),
    [
        ("", "Time (UTC-4)", "", 16),
        ("", "Time (GMT+3)", "", 9),
        ("", "Time (Europe/Berlin)", "", 10),
        ("Post log - Eastern Time", "Time", "", 16),
        ("Time zone: (UTC-05:00) Eastern Time (US & Canada)", "Time", "", 16),
        ("", "Time", "All times are Pacific", 19),
        ("Central Motors post log", "Time", "", 12),
    ],
)
def test_a_stated_zone_beats_the_projects(read, above, header, below, hour):
    text = f"{above}\nStation,Date,{header}\nCNN,7/13/2026,12:00:05\n{below}\n"
    assert read({"spots.csv": text}, timezone="UTC").times() == [f"2026-07-13 {hour:02}:00:05"]


def test_the_end_of_a_range_of_times_is_no_offset(read):
    with pytest.raises(InputError, match="range of times"):
        read({"spots.csv": "Station,Date,Time\nCNN,7/13/2026,06:00-09:00"})


def test_est_beside_edt_is_the_second_run_of_the_repeated_hour(read):
    text = "station,aired_at\nA,2026-11-01 01:30:00 EST\nA,2026-11-01 01:30:00 EDT"
    assert read({"spots.csv": text}).times() == ["2026-11-01 06:30:00", "2026-11-01 05:30:00"]


def minutes_across_the_change(count):
    """Each row's count is its own, so that a row in the wrong hour shows."""
    times = pd.date_range("2026-11-01 03:00", periods=count, freq="min", tz="UTC")
    true = pd.DataFrame({"utc": times}).merge(pd.DataFrame({"channel": ["a", "b"]}), how="cross")
    local = true.utc.dt.tz_convert(NEW_YORK).dt.tz_localize(None)
    return true.assign(started_at=local, sessions=range(1, len(true) + 1))


@pytest.mark.parametrize("count", [360, 1500], ids=["small", "bulk"])
@pytest.mark.parametrize("ascending", [True, False])
@pytest.mark.parametrize("order", [["utc"], ["channel", "utc"], ["started_at", "utc"]], ids=str)
def test_counts_in_the_repeated_hour_keep_their_own_hour(read, order, ascending, count):
    true = minutes_across_the_change(count).sort_values(order, ascending=ascending)
    loaded = read({"sessions.parquet": true.drop(columns="utc")}, timezone=NEW_YORK)
    assert loaded["sessions"].started_at.tolist() == true.utc.tolist()


def test_rows_split_by_an_unused_column_are_not_a_second_run(read):
    true = minutes_across_the_change(360).drop_duplicates(["started_at", "channel"])
    split = true.drop(columns="utc").rename(columns={"channel": "device"})
    for order in (["started_at"], ["device", "started_at"]):
        loaded = read({"sessions.parquet": split.sort_values(order)}, timezone=NEW_YORK)
        assert sorted(loaded["sessions"].started_at) == true.utc.tolist()
        assert "Nothing tells the two runs" in loaded.notes("sessions.parquet")


@pytest.mark.parametrize(("offset", "kept"), [("", 2), ("-04:00", 3)])
def test_a_break_in_the_repeated_hour_needs_times_with_offsets(read, offset, kept):
    rows = [f"A,2026-11-01 0{n}:10:00{offset},2026-11-01 0{n}:12:00{offset}" for n in (0, 1, 2)]
    files = {"breaks.csv": "\n".join(["station,starts_at,ends_at", *rows])}
    assert len(read(files, timezone="America/New_York")["breaks"]) == kept
