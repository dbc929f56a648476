import io
from datetime import datetime, time
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlwt

from afterspot.errors import InputError

SAMPLES = Path(__file__).parent / "spot_logs"
EXPECTED = pd.read_csv(SAMPLES / "expected.csv").dropna(subset="station")
HEADER = "Station,Date,Time,Rate\n"


def test_every_sample_in_one_folder(read):
    files = {f"spots/{name}": (SAMPLES / name).read_bytes() for name in set(EXPECTED.file)}
    loaded = read(files, timezone="UTC")
    spots, expected = loaded["spots"], EXPECTED.sort_values("file", kind="stable")
    assert loaded.times() == expected.aired_at_utc.tolist()
    for column in ("station", "duration_s", "cost"):
        assert spots[column].fillna(-1).tolist() == expected[column].fillna(-1).tolist()
    assert set(spots.brand) == {"default"}
    assert spots.impressions.dropna().tolist() == [12_500]
    assert set(spots[spots.time_precision_s == 60].station) == {"WXBB"}
    acme = "spots/Acme_WXAA_Week of 3-9.xlsx"
    assert (loaded.files[acme]["spend"], loaded.files[acme]["stated_spend"]) == (382.5, 532.5)
    assert loaded.rows(acme, "loaded") == {"read": "5, 7"}
    assert loaded.rows(acme, "skipped")["did not air"] == "8"
    assert "file's name" in loaded.notes(acme)
    assert "no cost column" in loaded.notes("spots/broadcast_day.csv")


def test_two_clocks_are_refused_with_a_setting_that_works(read):
    files = {"spots.csv": (SAMPLES / "two_clocks.csv").read_bytes()}
    with pytest.raises(InputError, match=r'aired_at: \["Date \(2\)", "Time \(2\)"\]'):
        read(files)
    inputs = {"spots": {"columns": {"aired_at": ["Date (2)", "Time (2)"]}}}
    assert read(files, inputs=inputs).times() == ["2026-03-10 18:26:41"]


@pytest.mark.parametrize(
    "text",
    [
        "Station,Time,Date,Time Actually Aired\nA,18:00,2026-03-10,18:27:00",
        ",Scheduled,,Aired,\nStation,Date,Time,Date,Time\nA,2026-03-10,18:00,2026-03-10,18:27",
        "Station,Day,Date,Time\nA,Tue,10/03/26,6:27 PM",
        "Station,Date,Time,AM/PM\nA,10-Mar-26,6:27,PM",
        "Station,Year,Month,Day,Hour,Minute\nA,2026,3,10,18,27",
        "Station;Day;M;D;Y;Time\nA;TUE;3;10;2.026;627P",
        "Station,Air Date,Air Time\nA,46091,0.76875",
        "Station,Air Date,Air Time\nA,20260310,1827",
        "Station,When\nA,2026-03-10T19:27:00+01:00",
        'Station,Aired\nA,"Tuesday, March 10th, 2026 at 6:27 pm"',
        "Station,Date,Time (ET)\nA,2026-03-10,14:27",
        "All times Pacific\nStation,Date,Time\nA,2026-03-10,11:27",
        "Station,Date,Time,Time Zone\nA,2026-03-10,13:27,CT",
        "Week of 3/9/26 - 3/15/26\n\nStation|Date|Time\nA|3/10/26|627P",
        "Kanal;Tarih;Saat\nA;10 Mart 2026 Sal\u0131;18:27",
        "sep=;\nSender;Sendetermin\nA;Di, 10.03.2026 18.27 Uhr",
        "Net,Date,Time,Status\nA,2026-03-10,18:27,Aired\nA,2026-03-10,19:00,Pre-empted",
        "Station,Date,Sched,Actual\nA,2026-03-10,18:00,18:27",
        "Network,Air Date,Air Time\nA,2026-03-10 00:00:00,1899-12-30 18:27:00",
        "Station,Air,Air\n,Date,Time\nA,2026-03-10,18:27",
        "Station,aired_at\rA,1773167220\r",
    ],
)
def test_layouts(read, text):
    loaded = read({"spots.csv": text})
    assert loaded.times() == ["2026-03-10 18:27:00"]
    assert loaded["spots"].station.tolist() == ["A"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,03/04/26,18:00,1", r"spots.csv, row 2: `Date` value '03/04/26'.*`date_order`"),
        ("A,13/04/26,18:00,1\nA,04/14/26,18:00,1", "row 2 has the date.*row 3"),
        ("A,2026-03-10,18:00,1\nA,2026-03-10,,5", "row 3: `Time` has no time"),
        ("A,2026-03-10,18:00,1\nA,2026-02-30,18:00,5", "row 3: `Date` value '2026-02-30'"),
        ("A,2026-03-10,18:00,1\n,2026-03-10,19:00,5", "row 3: `Station` is missing"),
        ("A,2026-03-10,18:00,$1,250.00", "row 2: `column 5` value '250.00' has no header"),
        ("A,2026-03-10,18:00,980\nA,2026-03-10,19:00,1.250", "row 3.*`decimal_mark`"),
        ('A,2026-03-10,18:00,"1\nA,2026-03-10,19:00,5\n', "row 2.*Close its quotes"),
        ("A,2026-03-10,18:00,1\nA,1970-01-01,18:00,1", "row 3.*Correct the year"),
        ("A,2026-03-10,18:00,1\nA,2026-03-11,18:00,1\nA,2062-03-10,18:00,1", "row 4.*2062-03-10"),
    ],
)
def test_refusals_name_the_row_and_the_fix(read, rows, message):
    with pytest.raises(InputError, match=message):
        read({"spots.csv": HEADER + rows})


def test_an_unknown_column_of_exact_times_is_not_passed_over(read):
    with pytest.raises(InputError, match="both `Time` and `Verified`"):
        read({"spots.csv": "Station,Date,Time,Verified\nA,2026-03-10,18:00,18:27:03"})


def test_a_spot_may_air_the_day_after_its_scheduled_date(read):
    text = "Station,Sched Date,Sched Time,Air Time\nA,3/16/26,23:55,00:03:03"
    assert read({"spots.csv": text}).times() == ["2026-03-17 00:03:03"]


def test_a_grouped_report_names_each_station_once(read):
    rows = [f"{name},2026-03-10,18:0{n},1" for n, name in enumerate(["A", "", "", "B", ""])]
    assert "".join(read({"spots.csv": HEADER + "\n".join(rows)})["spots"].station) == "AAABB"


def test_rejected_rows_can_be_allowed(read):
    text = HEADER + "A,2026-03-10,18:00,1\nA,2026-03-10,19:00,lots"
    loaded = read({"spots.csv": text}, allow_rejected_rows=True)
    assert loaded["spots"].cost.tolist() == [1]
    assert list(loaded.rows("spots.csv", "rejected").values()) == ["3"]


def test_settings_of_one_file(read):
    text = "Date,Time,Gross,Net\n03/04/26,02:00:00,100,80\n"
    own = {"station": "B", "timezone": "Europe/Berlin", "date_order": "day_first"}
    own |= {"broadcast_day_start_hour": 6, "cost_basis": "gross", "commission": 0.15}
    inputs = {"spots": {"date_order": "month_first", "files": {"b*.csv": own}}}
    loaded = read({"spots/KXYZ.csv": text, "spots/b1.csv": text}, timezone="UTC", inputs=inputs)
    assert loaded.times() == ["2026-03-04 02:00:00", "2026-04-04 00:00:00"]
    assert loaded["spots"][["station", "cost"]].to_numpy().tolist() == [["KXYZ", 80], ["B", 85]]


def test_sections_with_their_own_stations_headers_and_subtotals(read):
    text = (
        "Network: Alpha TV\nDate,Time,Rate,Program\n3/13/26,18:00:01,10,Total Divas\n"
        "Alpha TV Total,,10,\n\nNetwork: Beta\nAir Time,Air Date,Cost\n19:00:01,3/14/26,5\n"
        "Subtotal,,5\nGrand Total,,15\nPage 1 of 1\n"
    )
    loaded = read({"spots.csv": text})
    assert loaded["spots"][["station", "cost"]].to_numpy().tolist() == [
        ["Alpha TV", 10],
        ["Beta", 5],
    ]
    assert loaded.files["spots.csv"]["stated_spend"] == 15


def test_sheets_of_a_workbook(read):
    header = ["Air Date", "Air Time", "Length", "GRP"]
    sheets = {
        "Notes": [["Thank you for your business"]],
        "WAAA": [header, ["3/4/26", time(18, 0, 1), time(0, 30), 1.234]],
        "WBBB": [header, ["3/14/26", datetime(2026, 3, 14, 19, 0, 1), 15, 2]],
    }
    loaded = read({"spots.xlsx": sheets})
    assert loaded.times() == ["2026-03-04 18:00:01", "2026-03-14 19:00:01"]
    columns = loaded["spots"][["station", "duration_s", "grp", "source_file"]]
    assert columns.to_numpy().tolist()[0] == ["WAAA", 30, 1.234, "spots.xlsx#WAAA"]


def test_a_workbook_with_a_far_stray_cell_is_refused_unopened(read):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["AAA100000"] = "Station", "x"
    book.save(stream)
    with pytest.raises(InputError, match="reaches cell AAA100000"):
        read({"spots.xlsx": stream.getvalue()})


def test_xls(read):
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Log")
    for row, values in enumerate([["Station", "Aired"], ["A", 46091.76875]]):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(stream)
    assert read({"spots.xls": stream.getvalue()}).times() == ["2026-03-10 18:27:00"]


@pytest.mark.parametrize("encoding", ["cp1254", "utf-16", "utf-32", "utf-8-sig"])
def test_encodings(read, encoding):
    text = "Kanal;Tarih;Yay\u0131n Saati;Süre;Program\n"
    text += "DİZİ 1;13.03.2026;20:14:59;20 sn;Doğa ve Yaşam\n"
    spots = read({"spots.csv": text.encode(encoding)})["spots"]
    assert spots[["station", "duration_s"]].to_numpy().tolist() == [["DİZİ 1", 20]]


def test_daylight_saving_hours(read):
    text = HEADER + "A,2026-03-08,02:30,1\nA,2026-11-01,01:30,1"
    loaded = read({"spots.csv": text}, timezone="America/New_York")
    assert loaded.times() == ["2026-03-08 07:30:00", "2026-11-01 05:30:00"]
    assert "clocks changed at the time of rows 2-3" in loaded.notes("spots.csv")


def test_overlapping_logs_count_an_airing_once(read):
    twin = "A,2026-03-10,18:00:20,10\n"
    invoice = "Station,Date,Time,Length\na,2026-03-10,18:00,30\nB,2026-03-10,18:00,30"
    loaded = read({"spots/week2.csv": HEADER + twin * 2, "spots/week10.csv": invoice})
    spots = loaded["spots"]
    assert sorted(spots.station) == ["A", "A", "B"]
    assert spots.cost.sum() == 20
    assert loaded.times().count("2026-03-10 18:00:20") == 2
    assert loaded.rows("spots/week2.csv", "duplicate") == {"also in spots/week10.csv": "2"}


def test_feeds_in_separate_files_are_separate_airings(read):
    text = "Network,Date,Time,Feed\nA,2026-03-10,18:00:20,"
    assert len(read({"spots/e.csv": text + "East", "spots/w.csv": text + "West"})["spots"]) == 2


def test_a_correction_of_another_log_replaces_nothing_unasked(read):
    files = {"spots/beds.csv": HEADER + "A,2026-03-10,18:00,1"}
    with pytest.raises(InputError, match="named as a correction"):
        read(files | {"spots/sofas v2.csv": HEADER + "A,2026-03-10,20:00,1"})


def test_a_corrected_log_replaces_its_stations_days(read):
    first = HEADER + "A,2026-03-10,18:00:00,10\nA,2026-03-11,18:00:00,20\nB,2026-03-10,18:00:00,40"
    files = {
        "spots/log.csv": first,
        "spots/a corrected log.csv": HEADER + "A,2026-03-10,18:09:00,1",
    }
    assert read(files)["spots"].cost.sum() == 61
    files["spots/log.csv"] += "\nA,2026-03-10,19:00:00,100\nA,2026-03-10,20:00:00,100"
    with pytest.raises(InputError, match="named as a correction"):
        read(files)
    assert (
        read(files, inputs={"spots": {"files": {"a*": {"overlap": "match"}}}})["spots"].cost.sum()
        == 271
    )
