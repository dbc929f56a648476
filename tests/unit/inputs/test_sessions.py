import gzip
import json

import numpy as np
import pandas as pd
import pytest

from afterspot.errors import InputError
from afterspot.inputs import limits


def minutes(start, count, value=lambda n: n % 7 + 2):
    times = pd.date_range("2026-03-10", periods=start + count, freq="min")
    return "started_at,sessions\n" + "".join(
        f"{times[n]},{value(n)}\n" for n in range(start, start + count)
    )


def test_ga4_report(read):
    text = (
        "# ----------\n# Free form 1\n# 20260310-20260311\n# ----------\n\n"
        "Date + hour + minute,Session default channel group,Sessions\n,,1213,Grand total\n"
        '(other),(other),9\n202603101827,Direct,"1,200"\n202603101828,Organic Search,4\n'
    )
    loaded = read({"sessions.csv": text}, timezone="America/New_York")
    assert loaded.times("sessions", "started_at") == ["2026-03-10 22:27:00", "2026-03-10 22:28:00"]
    assert loaded["sessions"].sessions.tolist() == [1200, 4]
    assert "9 sessions in its (other) row" in loaded.notes("sessions.csv")


@pytest.mark.parametrize(
    ("name", "count"), [("e.parquet", 6), ("e.parquet", 3000), ("e.json.gz", 6)]
)
def test_ga4_bigquery_export(read, name, count):
    events = [
        {
            "event_date": "20260310",
            "event_timestamp": 1773167220_000000 + 1_500_000 * n,
            "event_name": ["session_start", "page_view", "scroll"][n % 3],
            "traffic_source": {"medium": "cpc"},
            "session_traffic_source_last_click": {
                "cross_channel_campaign": {"default_channel_group": "Direct"}
            },
        }
        for n in range(count)
    ]
    lines = gzip.compress("\n".join(map(json.dumps, events)).encode())
    loaded = read({f"sessions/{name}": pd.DataFrame(events) if "parquet" in name else lines})
    assert loaded["sessions"].channel.tolist() == ["Direct"] * (count // 3)
    assert loaded.times("sessions", "started_at")[:2] == [
        "2026-03-10 18:27:00",
        "2026-03-10 18:27:04",
    ]


def test_json_times_keep_their_offsets(read):
    text = '{"started_at": "2026-03-10T18:25:01-05:00"}\n{"started_at": "2026-03-10T18:25:02Z"}'
    loaded = read({"sessions.jsonl": text}, timezone="Asia/Tokyo")
    assert loaded.times("sessions", "started_at") == ["2026-03-10 23:25:01", "2026-03-10 18:25:02"]


def test_snowplow_events_become_sessions_in_utc(read):
    text = "derived_tstamp,domain_sessionid\n"
    text += "2026-03-10 18:00:09,a\n2026-03-10 18:00:01,a\n2026-03-10 18:00:05,b"
    loaded = read({"sessions.csv": text}, timezone="Asia/Tokyo")
    assert loaded.times("sessions", "started_at") == ["2026-03-10 18:00:01", "2026-03-10 18:00:05"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dateHour,sessions\n2026031001,5\n2026031002,6\n2026031003,7", "too coarse"),
        ("started_at,channel\n2026-03-10 18:00:01,a\n,a", "row 3: `started_at` has no date"),
        ("Date,Sessions\n20260310,5\n20260311,6", "too coarse"),
        ("Date,Hour,Sessions\n20260310,5,1\n20260310,6,1", "too coarse"),
        (minutes(0, 20).replace("sessions", "users"), 'sessions: "users"'),
        (minutes(0, 5) + "2026-03-10 01:00:00,\n", "row 7: `sessions` is missing"),
        (minutes(0, 5) + "2062-03-10 01:00:00,1\n", "row 7.*2062"),
        ("dateHourMinute,sessions\n2.02603E+11,5", "rounded by a spreadsheet"),
    ],
    ids=lambda text: text[-24:],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read({"sessions.csv": text})


def test_quarter_hours_and_hours_with_a_minute_column_are_read(read):
    rows = "".join(f"20260310{n // 4:02},{n % 4 * 15},3\n" for n in range(20))
    loaded = read({"sessions.csv": "Date + hour,Minute,Sessions\n" + rows})
    assert loaded.times("sessions", "started_at")[5] == "2026-03-10 01:15:00"


def test_fractional_and_negative_counts_are_loaded(read):
    loaded = read({"sessions.csv": minutes(0, 3, [1.5, -2, 3].__getitem__)})
    assert loaded["sessions"].sessions.tolist() == [1.5, -2, 3]
    assert "negative counts are treated as missing: row 3" in loaded.notes("sessions.csv")


def test_overlapping_exports_count_once(read):
    loaded = read({"sessions/a.csv": minutes(0, 100), "sessions/b.csv": minutes(50, 100)})
    assert loaded["sessions"].sessions.sum() == sum(n % 7 + 2 for n in range(150))
    assert loaded.rows("sessions/a.csv", "duplicate") == {"also in sessions/b.csv": "52-101"}


def test_different_counts_for_one_period_need_a_setting(read):
    files = {
        "sessions/app.csv": minutes(0, 60, lambda n: 2),
        "sessions/web.csv": minutes(0, 60, lambda n: 9),
    }
    with pytest.raises(InputError, match="same period with different figures"):
        read(files)
    for overlap, total in (("add", 660), ("replace", 540)):
        inputs = {"sessions": {"files": {"web.csv": {"overlap": overlap}}}}
        assert read(files, inputs=inputs)["sessions"].sessions.sum() == total


def test_halves_of_one_export_both_count_though_they_share_seconds(read):
    seconds = np.random.default_rng(1).integers(0, 600, (2, 500)) + 1773167220
    files = {f"sessions/{n}.parquet": pd.DataFrame({"started_at": seconds[n]}) for n in (0, 1)}
    assert len(read(files)["sessions"]) == 1000


def large_csv(time_format, odd_lines):
    times = pd.date_range("2026-03-07", periods=40_000, freq="7s").strftime(time_format)
    lines = [
        f"{time},{['direct', 'Direct ', 'email'][n % 3]},{n % 5}" for n, time in enumerate(times)
    ]
    lines[30_000:30_000] = odd_lines
    return "Traffic report\n\nstarted_at,channel,sessions\n" + "\n".join(lines) + "\n\n"


@pytest.mark.parametrize(
    ("time_format", "odd_lines"),
    [
        (
            "%Y-%m-%d %H:%M:%S",
            ['2026-03-08 09:25 PM,email,"1,200"', "Total,,5", "2026-03-08 01:00:00+02,email,1.5"],
        ),
        ("%Y-%m-%dT%H:%M:%S-05:00", ["", "Page 2", "2026-03-08 01:00:00,email,1,200", "x,email,1"]),
    ],
)
def test_a_large_file_reads_as_a_small_one_would(read, monkeypatch, time_format, odd_lines):
    files = {"sessions.csv": large_csv(time_format, odd_lines)}
    options = {"timezone": "America/New_York", "allow_rejected_rows": True}
    with monkeypatch.context() as patch:
        patch.setattr(limits, "CAREFUL_ROWS", 10)
        patch.setattr(limits, "COPIED_CELLS", 10)
        fast = read(files, **options)
    monkeypatch.setattr("afterspot.inputs.casts.make_plan", lambda *_: None)
    careful = read(files, **options)
    pd.testing.assert_frame_equal(fast["sessions"], careful["sessions"])
    assert fast.files["sessions.csv"]["outcomes"] == careful.files["sessions.csv"]["outcomes"]
    assert set(fast["sessions"].channel) == {"direct", "email"}


def test_ids_with_spaces_read_the_same_in_a_large_file(read, monkeypatch):
    ids = [f"Order {n}" for n in range(3000)]
    ids[2000:2003] = ["Order  A", "Order B ", " Order C"]
    rows = "".join(f"2026-03-10 18:{n % 60:02}:00,{each}\n" for n, each in enumerate(ids))
    files = {"responses.csv": "responded_at,response_id\n" + rows}
    with monkeypatch.context() as patch:
        patch.setattr(limits, "CAREFUL_ROWS", 10)
        fast = read(files)
    monkeypatch.setattr("afterspot.inputs.casts.make_plan", lambda *_: None)
    pd.testing.assert_frame_equal(fast["responses"], read(files)["responses"])
    assert {"Order 7", "Order B", "Order C"} <= set(fast["responses"].response_id)
