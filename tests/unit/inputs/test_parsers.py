from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import duckdb
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from afterspot.inputs import zones
from afterspot.inputs.numbers import read_length_s, read_money, read_number
from afterspot.inputs.times import read_clock, read_date

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
days = st.dates(date(1990, 1, 1), date(2068, 12, 31))
seconds = st.integers(0, 86_399)


@seeded
@given(days)
def test_dates_round_trip(day):
    micros = (day - date(1970, 1, 1)).days * zones.DAY
    forms = {
        None: ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%a %d-%b-%y"],
        "day_first": ["%d/%m/%Y", "%d.%m.%y"],
        "month_first": ["%m/%d/%Y", "%m-%d-%y"],
        "year_first": ["%y/%m/%d"],
    }
    for order, patterns in forms.items():
        for pattern in patterns:
            assert read_date(day.strftime(pattern), order).micros == micros
    assert read_date(str((day - date(1899, 12, 30)).days), None).micros == micros


@seeded
@given(seconds)
def test_clock_times_round_trip(second):
    moment = datetime(2026, 1, 1) + timedelta(seconds=second)
    texts = [
        moment.strftime(form) for form in ("%H:%M:%S", "%I:%M:%S %p", "%H%M%S", "%H.%M.%S Uhr")
    ]
    texts += [moment.strftime("%I%M%S%p").lstrip("0")[:-1], repr(second / 86_400)]
    assert {read_clock(text).micros for text in texts} == {second * zones.SECOND}


@seeded
@given(st.integers(700_000_000, 1_890_000_000), st.sampled_from([1, 10**3, 10**6, 10**9]))
def test_epochs_round_trip(second, per_second):
    assert read_date(str(second * per_second), None) == (second * zones.SECOND, True, "UTC")


@seeded
@given(st.integers(-(10**11), 10**11))
def test_money_round_trips(cents):
    plain, sign = f"{abs(cents) / 100:,.2f}", "-" * (cents < 0)
    continental = plain.translate(str.maketrans(",.", ".,"))
    texts = [f"{sign}${plain}", f"{sign}{continental} €", f"USD {plain}{sign}"]
    texts += [f"{sign}{continental.replace('.', chr(0xA0))}", f"(${plain})" if sign else plain]
    assert {read_money(text, None) for text in texts} == {cents / 100}


@seeded
@given(st.text("0123456789.,:-+ /eE$()apxmTZ²", max_size=20))
def test_any_text_is_read_or_refused_with_a_fix(text):
    readers = [
        read_clock,
        read_length_s,
        lambda t: read_date(t, None),
        lambda t: read_money(t, None),
    ]
    for reader in readers:
        try:
            reader(text)
        except ValueError as error:
            assert ". " in str(error)


@pytest.mark.parametrize("zone", ["America/New_York", "Europe/Istanbul", "Australia/Lord_Howe"])
def test_zones_agree_with_zoneinfo_in_python_and_sql(zone):
    times = [datetime(2016, 3, 1) + timedelta(minutes=47 * step) for step in range(8000)]
    micros = np.array([int(t.replace(tzinfo=UTC).timestamp()) for t in times]) * zones.SECOND
    expected = [int(t.replace(tzinfo=ZoneInfo(zone)).timestamp()) * zones.SECOND for t in times]
    assert zones.to_utc(micros, zone).tolist() == expected
    query = f"select t - {zones.offset_sql('t', zone)} from (select unnest(?) as t)"
    assert [t for (t,) in duckdb.execute(query, [micros.tolist()]).fetchall()] == expected


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("527P", 17.45),
        ("12:30 XM", 24.5),
        ("25:30", 25.5),
        ("12A", 0),
        ("12N", 12),
        ("6:30 p.m.", 18.5),
    ],
)
def test_broadcast_clocks(text, hours):
    assert read_clock(text).micros == round(hours * 3600) * zones.SECOND


@pytest.mark.parametrize("text", ["7p-10p", "9:00 AM-10:00 AM", "13:00 AM", "18:61", "18:00-19:00"])
def test_what_is_no_clock_time_is_refused(text):
    with pytest.raises(ValueError, match="not a time"):
        read_clock(text)


@pytest.mark.parametrize(
    "text",
    [":30", "0:30", "00:00:30", "30 secs", "30 Sek.", '30"', "0.000347222", "00:30:00", ":30s"],
)
def test_lengths(text):
    assert read_length_s(text) == 30


@pytest.mark.parametrize("text", ["1.234", "1,23,4", "12 34", "about 5", "inf", "#REF!", "5-6"])
def test_unsure_numbers_are_refused(text):
    with pytest.raises(ValueError, match=r"number|decimal"):
        read_number(text, None)
