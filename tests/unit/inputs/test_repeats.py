import pytest

from afterspot.errors import InputError

REPORT = "# {}\nDate + hour + minute,Sessions\n2026031018{},12\n\n"
EVENT = "1773167256000000"


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("sessions", REPORT.format("All", 27) + REPORT.format("Mobile", 27), "second table"),
        (
            "sessions",
            "event_timestamp,event_name,event_params.key\n"
            f"{EVENT},session_start,ga_session_id\n{EVENT},session_start,page_location",
            "each parameter",
        ),
        (
            "responses",
            f"event_timestamp,event_name\n{EVENT},purchase\n{EVENT},page_view",
            "page_view",
        ),
    ],
)
def test_exports_that_would_overcount_are_refused(read, name, text, problem):
    with pytest.raises(InputError, match=problem):
        read({f"{name}.csv": text})


def test_reports_of_two_periods_in_one_file_are_read(read):
    text = REPORT.format("All", 27) + REPORT.format("All", 28)
    assert read({"sessions.csv": text})["sessions"].sessions.sum() == 24


def test_an_order_counts_once_when_one_export_lost_its_seconds(read):
    files = {
        "responses/a.csv": "Order ID,Order Date\n1,2026-03-13 18:27:41",
        "responses/b.csv": "Order ID,Order Date\n1,3/13/2026 18:27",
    }
    assert len(read(files)["responses"]) == 1


def test_a_repeated_order_id_is_noted(read):
    text = "Order ID,Order Date\n" + "1,2026-03-13 18:27:41\n" * 2
    assert "id repeats in row 3" in read({"responses.csv": text}).notes("responses.csv")


def test_line_items_are_refused(read):
    text = "Order ID,Order Date,Lineitem name\n" + "1,2026-03-13 18:27:41,Hat\n" * 2
    with pytest.raises(InputError, match="line items"):
        read({"responses.csv": text})


def test_page_views_are_refused_until_their_session_id_is_settled(read):
    rows = "".join(f"2026-03-13 18:27:{n:02},s{n // 3}\n" for n in range(30))
    files = {"sessions.csv": "time,Session ID\n" + rows}
    with pytest.raises(InputError, match="several rows share a `Session ID`"):
        read(files)
    for column, count in (("Session ID", 10), (None, 30)):
        inputs = {"sessions": {"columns": {"session_id": column}}}
        assert len(read(files, inputs=inputs)["sessions"]) == count


def test_midnights_among_exact_times_are_rejected(read):
    def log(seconds):
        rows = [
            f"A,2026-03-{13 + n} 18:27:{seconds}\nA,2026-03-{13 + n} 00:00:00" for n in range(4)
        ]
        return {"spots.csv": "\n".join(["station,aired_at", *rows])}

    assert len(read(log("00"), timezone="America/Chicago")["spots"]) == 8
    with pytest.raises(InputError, match=r"rows 3, 5.*unknown time"):
        read(log("41"), timezone="America/Chicago")


def test_a_channel_of_all_traffic_is_a_total(read):
    rows = "".join(f"2026-03-13 18:27,{row}\n" for row in ("All,5", "Direct,2", "Paid,3"))
    assert read({"sessions.csv": f"time,channel,sessions\n{rows}"})["sessions"].sessions.sum() == 5


def test_ids_that_a_spreadsheet_rounded_are_refused(read):
    with pytest.raises(InputError, match="rounded by a spreadsheet"):
        read({"customers.csv": "customer_id,zip\n1.23457E+12,02134"})
