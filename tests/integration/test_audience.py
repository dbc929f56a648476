"""Two builds: a simulated panel with known truth, and a few viewers worked out on paper."""

import re
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest

from afterspot import PROJECT_DIR
from afterspot.simulate import viewing_truth as truth
from afterspot.simulate.viewing import PanelOptions, epoch_s, schedule_breaks, simulate_panel

MODELS = "+path:models/marts/audience +int_airing_audience"
BREAKS = schedule_breaks("One", 30)


def airings(brand, rows, impressions):
    return pd.DataFrame(
        {
            "brand": brand,
            "station": "One",
            "aired_at": BREAKS["starts_at"][rows] + pd.Timedelta(seconds=45),
            "duration_s": 30,
            "cost": 500.0,
            "impressions": np.array(impressions, dtype=float),
        }
    )


@pytest.fixture(scope="module")
def panel():
    options = PanelOptions(departure="stairs", returning="long_tail", weight_spread=0.7)
    return simulate_panel(BREAKS, options)


@pytest.fixture(scope="module")
def simulated(panel, build, data_folder):
    spots = pd.concat(
        [
            airings("Mostly logged", range(7), [90_000] * 6 + [None]),
            airings("Barely logged", range(10, 12), [90_000, None]),
            airings("Never logged", range(20, 22), [None, None]),
        ]
    )
    inputs = {"viewing": panel.viewing, "viewing_seconds": panel.viewing_seconds}
    later = pd.Timedelta(minutes=20)
    extra = BREAKS.tail(1).assign(
        break_id="after the file",
        starts_at=BREAKS["starts_at"] + later,
        ends_at=BREAKS["ends_at"] + later,
    )
    return build(data_folder(breaks=pd.concat([BREAKS, extra]), spots=spots, **inputs), MODELS)


def test_seconds_are_near_the_true_hazard_and_their_intervals_cover(simulated, panel):
    seconds = simulated["fct_break_audience"].dropna()
    assert seconds["second_at"].is_monotonic_increasing
    second = epoch_s(seconds["second_at"]) - panel.first_s
    actual = truth.true_audience(panel)[second]
    error = (seconds["audience"] - actual).abs().mean()
    assert error < 1.15 * np.abs(truth.true_hazard_audience(panel)[second] - actual).mean()
    assert error < 0.55 * np.abs(truth.straight_lines(panel)[second] - actual).mean()
    assert error < 0.1 * (seconds["minute_audience"] - actual).abs().mean()
    inside = (seconds["audience_lower"] - 1e-6 <= actual) & (
        actual <= seconds["audience_upper"] + 1e-6
    )
    assert 0.92 < inside.mean() < 0.98

    scores = simulated["fct_audience_accuracy"].query("station.isna()").set_index("method")
    assert scores.loc["seconds", "mad"] == pytest.approx(error, rel=0.02)
    assert scores.loc["seconds", "true_audience"] == pytest.approx(actual.mean())


def test_reach_by_seconds_is_closer_than_by_minutes(simulated, panel):
    reach = simulated["fct_break_reach"].dropna()
    actual = truth.true_reach(panel, reach)
    assert (reach["reach"] - actual).abs().mean() < (reach["minute_reach"] - actual).mean() / 4
    assert ((reach["reach_lower"] <= actual) & (actual <= reach["reach_upper"])).mean() > 0.9
    scores = simulated["fct_audience_accuracy"].query("station.isna()").set_index("method")
    error = reach["minute_reach"] - actual
    assert scores.loc["minutes", ["reach_mse", "reach_mape", "reach_mean_error"]].tolist() == (
        pytest.approx([(error**2).mean(), (error / actual).mean(), error.mean()])
    )


def test_an_airing_has_its_seconds_mean_and_a_true_cost(simulated, panel):
    spots = simulated["fct_airing_audience"]
    seconds = (epoch_s(spots["aired_at"]) - panel.first_s)[:, None] + np.arange(30)
    actual = truth.true_audience(panel)[seconds].mean(axis=1)
    assert spots["audience"].to_numpy() == pytest.approx(actual, rel=0.04)
    assert spots["cost_per_thousand"].to_numpy() == pytest.approx(500_000 / actual, rel=0.04)
    assert (spots["overstatement"] > 0.03).all()


def test_panel_audiences_never_stand_beside_impressions_unscaled(simulated):
    filled = simulated.sql(
        "select brand, used.audience, measured.audience as measured from dim_airings"
        " join int_airing_audience as used using (airing_id)"
        " join fct_airing_audience as measured using (airing_id, brand) where impressions is null"
    ).set_index("brand")
    assert filled.loc["Mostly logged", "audience"] == pytest.approx(90_000, rel=0.25)
    assert np.isnan(filled.loc["Barely logged", "audience"])
    assert filled.loc["Never logged"].eval("audience == measured").all()


def test_the_meter_test_finds_a_planted_fault(simulated, tmp_path):
    query = (PROJECT_DIR / "tests/data/audience/minute_starts_match_the_meter.sql").read_text()
    query = re.sub(r"{{ ref\('(\w+)'\) }}", r"\1", query)
    with duckdb.connect(shutil.copy(simulated.database, tmp_path)) as copy:
        copy.execute("set search_path = 'main,main_internal'")
        assert not copy.sql(query).fetchall()
        copy.execute("update fct_break_audience set audience = audience + 0.01")
        assert copy.sql(query).fetchall()


def test_a_break_after_the_file_ends_is_not_given_an_audience_of_zero(simulated):
    assert simulated["fct_break_reach"]["status"].tolist() == ["ok"] * len(BREAKS) + ["no_viewing"]


def test_retention_falls_through_a_break_and_recovers(simulated):
    for mart in ("fct_break_retention", "fct_retention_forecast"):
        rows = simulated[mart].query("station.isna() and break_type == 'in_show'")
        retention = rows.set_index("position")["retention"]
        assert 1 > retention[1] > retention[3] < retention[-1]


def at(clock):
    day = "2025-03-03" if clock >= "12" else "2025-03-04"
    return pd.Timestamp(f"{day} {clock}Z")


@pytest.fixture(scope="module")
def awkward(build, data_folder):
    stays = [
        ("ann", "A", "23:00", "00:02", 2),
        ("ann", "A", "23:30", "23:40", 2),  # row 3, inside the one above
        ("ann", "A", "00:00", "00:30", 2),  # row 4, continues it
        ("bob", "A", "00:20", "23:20", 5),  # row 5, backward
        ("cy", "A", "00:10", "00:10", 3),
        ("cy", "A", "00:10", "00:10", 3),  # row 7, a repeat
        ("di", "A", "00:14", "00:20", 7),
        ("di", "A", "00:20", "00:20", 7),
        ("di", "A", "00:20", "00:25", 7),
        ("ed", "B", "23:00", "00:30", 1),
        ("ann", "B", "23:10", "23:12", 2),  # row 12, while on A
        *((f"viewer {number}", "D", "23:00", "00:00", 1) for number in range(25)),
        *((f"caller {number}", "E", "23:00", "23:30", 1) for number in range(25)),
        ("stray", "E", "22:30", "00:30", 1),
    ]
    breaks = [
        ("midnight", "A", "23:59:10", "00:03:10"),
        ("short", "A", "00:10:20", "00:10:40"),
        ("first", "A", "00:19:30", "00:20:30"),
        ("second", "A", "00:20:30", "00:21:30"),
        ("late", "A", "00:21:00", "00:22:00"),  # row 6, overlaps
        ("inside", "A", "00:21:10", "00:21:20"),  # row 7
        ("backward", "A", "00:28:00", "00:27:00"),  # row 8
        ("twin", "B", "23:50:00", "23:51:00"),
        ("twin", "B", "00:40:00", "00:41:00"),
        ("unmetered", "C", "23:50:00", "23:50:30"),
        ("as the file starts", "D", "22:59:00", "23:02:00"),
        ("within the file", "D", "23:02:00", "23:04:00"),
        ("as the file ends", "D", "23:58:30", "00:01:30"),
        (None, "D", "23:03:00", "23:05:00"),  # row 15, overlaps
        ("before", "E", "22:40:00", "22:42:00"),
        ("during", "E", "23:10:00", "23:12:00"),
        ("after", "E", "23:40:00", "23:42:00"),
    ]
    spots = [
        ("seen", "A", "23:59:55", None),
        ("in the program", "A", "23:30:05", None),
        ("unseen", "B", "00:40:05", None),
        ("local", "B", "23:50:05", "Boston"),
        ("unmetered", "C", "23:50:00", None),
    ]

    def frame(rows, columns):
        table = pd.DataFrame(rows, columns=columns.split())
        return table.assign(**{name: table[name].map(at) for name in table if name[-3:] == "_at"})

    folder = data_folder(
        viewing=frame(stays, "viewer_id station tuned_in_at tuned_out_at weight"),
        breaks=frame(breaks, "break_id station starts_at ends_at"),
        spots=frame(spots, "spot_id station aired_at market"),
    )
    return build(folder, MODELS)


def test_bad_rows_are_reported(awkward):
    problems = awkward["fct_viewing_problems"]
    # Parquet has no header row, so a reader may count from 1 or 2. The gaps are what is fixed.
    first = awkward.sql("select min(source_row) from afterspot_raw.viewing").iloc[0, 0]
    problems["source_row"] += 2 - first
    assert problems[["input", "source_row", "problem", "action"]].to_numpy().tolist() == [
        ["breaks", 6, "overlap", "trimmed"],
        ["breaks", 7, "overlap", "left_out"],
        ["breaks", 8, "backward", "left_out"],
        ["breaks", 15, "overlap", "trimmed"],
        ["viewing", 3, "overlap", "left_out"],
        ["viewing", 4, "overlap", "trimmed"],
        ["viewing", 5, "backward", "left_out"],
        ["viewing", 7, "overlap", "left_out"],
        ["viewing", 12, "on_two_stations", "kept"],
    ]


def test_no_viewer_or_second_is_counted_twice(awkward):
    seconds = awkward["fct_break_audience"].set_index("break_id")
    assert not seconds.duplicated(["station", "second_at"]).any()
    assert seconds.loc["midnight", "audience"].tolist() == [2] * 240
    assert seconds.loc["late", "second_offset"].tolist() == list(range(30, 60))
    coming_and_going = seconds.loc[["first", "second"]]
    assert coming_and_going["audience"].between(2, 9).all()
    assert coming_and_going["audience"].min() < 8
    assert (coming_and_going["minute_audience"] == 9).all()
    reach = awkward["fct_break_reach"].set_index("break_id")
    assert reach.loc[["midnight", "first", "second"], "reach"].tolist() == pytest.approx([2, 9, 9])


def test_a_stay_inside_one_minute_counts_in_part(awkward):
    seconds = awkward["fct_break_audience"].query("break_id == 'short'")
    assert len(seconds) == 20
    assert seconds["audience"].between(2.1, 4.9).all()
    short = awkward["fct_break_reach"].set_index("break_id").loc["short"]
    assert seconds["audience"].max() < short["reach"] < short["minute_reach"] == 5


def test_the_files_edge_inside_a_break_is_not_read_as_viewers_leaving(awkward):
    reach = awkward["fct_break_reach"].query("station == 'D'").set_index("break_id")
    assert reach["status"].to_dict() == {
        "as the file starts": "no_viewing",
        "within the file": "ok",
        "D 2025-03-03T23:03:00Z": "ok",
        "as the file ends": "no_viewing",
    }
    assert reach["mean_audience"].dropna().tolist() == [25, 25]


def test_a_stray_stay_beyond_the_files_edge_is_not_the_audience(awkward):
    reach = awkward["fct_break_reach"].query("station == 'E'")
    assert reach["status"].tolist() == ["no_viewing", "ok", "no_viewing"]


def test_what_cannot_be_measured_says_why(awkward):
    reach = awkward["fct_break_reach"].set_index("break_id")
    assert reach.loc["unmetered", "status"] == "no_viewing"
    assert np.isnan(reach.loc["unmetered", "reach"])
    seconds = awkward["fct_break_audience"].query("break_id == 'unmetered'")
    assert seconds["audience"].isna().tolist() == [True] * 30
    assert reach.loc["twin B 2025-03-04T00:40:00Z", "reach"] == 0
    assert awkward["fct_airing_audience"].set_index("spot_id")["status"].to_dict() == {
        "seen": "ok",
        "in the program": "no_measured_break",
        "unseen": "no_viewers",
        "local": "local_airing",
        "unmetered": "no_viewing",
    }
