import duckdb
import numpy as np
import pandas as pd
import pytest

from afterspot.errors import InputError
from afterspot.inputs.check import check
from afterspot.inputs.discovery import find_files
from afterspot.inputs.schema import INPUTS
from afterspot.settings import folder_settings

SPOTS = "aired_at,station,cost\n2026-03-10 18:00:01,A,5\n2026-03-12 18:00:01,A,5\n"
SESSIONS = "started_at,brand,market,channel\n2026-03-10 17:00:05,Acme,Reno,email\n"
SESSIONS += "2026-03-10 18:30:05,ACME,Reno,email\n"


def test_absent_inputs_have_their_columns_and_other_files_are_named(read):
    loaded = read({"spots.csv": SPOTS, "sessions_march.csv": SESSIONS, "spots/~$open.xlsx": "x"})
    for name, spec in INPUTS.items():
        assert {column.name for column in spec.columns} < set(loaded[name].columns)
        assert len(loaded[name]) == 2 * (name == "spots")
    assert "folder named sessions" in loaded.notes("sessions_march.csv")


def test_outputs_in_the_data_folder_are_not_named_as_unread(folder):
    names = ["out/.afterspot/lock", ".afterspot/lock", "report.html", "marts/x.parquet", "old/x"]
    assert list(find_files(folder(dict.fromkeys(names, ""))).others) == ["old"]


def test_linked_folders_are_read_once(folder):
    root, elsewhere = folder({"spots/a.csv": SPOTS}), folder({"b.csv": SPOTS})
    (root / "spots/march").symlink_to(elsewhere)
    (elsewhere / "loop").symlink_to(root / "spots")
    assert find_files(root).files == {"spots": [root / "spots/a.csv", root / "spots/march/b.csv"]}


@pytest.mark.parametrize(
    ("files", "settings", "message"),
    [
        ({"notes.txt": "x"}, {}, "holds no input"),
        ({"customers.csv": "customer_id,income\n1,52.000"}, {}, "`income` in row 2.*decimal_mark"),
        ({"population.csv": "34,52000,f\n51,61000,m"}, {}, "no header"),
        ({"spots.csv": ""}, {}, "spots.csv is empty"),
        ({"spots.xlsx": b"PK\x03\x04 cut short"}, {}, "spots.xlsx cannot be opened"),
        ({"spots.parquet": b"PAR1 cut short"}, {}, "spots.parquet: it cannot be read"),
        ({"spots/log.pdf": b"%PDF"}, {}, "pdf files cannot be read"),
        ({"spots.csv": "station,cost\nA,1"}, {}, "no column is aired_at"),
        ({"markets.csv": "market" + ",x" * 2001}, {}, "the limit is 2,000"),
        ({"spots.csv": SPOTS}, {"inputs": {"spot": {}}}, "unknown input `spot`"),
        (
            {"spots.csv": SPOTS},
            {"inputs": {"spots": {"columns": {"cost": "eur"}}}},
            "cost to 'eur'",
        ),
        ({"spots.csv": SPOTS}, {"inputs": {"spots": {"columns": {"eur": "cost"}}}}, "ours: yours"),
        ({"spots.csv": SPOTS}, {"inputs": {"spots": {"files": {"x.csv": {}}}}}, "no file matches"),
        ({"spots.csv": SPOTS}, {"inputs": {"sessions": {"table": "a.b"}}}, "no table a.b"),
        ({"sessions.csv": SESSIONS}, {"control_channels": ["mail"]}, "channel 'mail'.*'email'"),
        ({"spots.csv": SPOTS, "sessions.csv": "started_at\n1773167221"}, {}, "Set `timezone`"),
        ({"spots.csv": SPOTS, "sessions.csv": SESSIONS.replace("ACME", "Bolt")}, {}, "no brand"),
        (
            {"spots.csv": SPOTS, "sessions.csv": SESSIONS},
            {"inputs": {"spots": {"market": "Rino"}}},
            "rows 2-3: market 'Rino' matches no traffic",
        ),
        (
            {"geo_tests.csv": "test,market,starts_on,ends_on\nt,a,2026-03-10,2026-03-09"},
            {},
            "before the start",
        ),
    ],
)
def test_refusals(read, files, settings, message):
    with pytest.raises(InputError, match=message):
        read(files, **settings)


def test_names_are_unified_and_the_brand_is_filled(read):
    files = {
        "spots.csv": SPOTS,
        "sessions.csv": SESSIONS,
        "markets.csv": "market,income\n RENO,5\nTotal,5",
    }
    loaded = read(
        files
        | {
            "customers.csv": "customer_id\n1.0",
            "responses.csv": "responded_at,market\n2026-03-10 18:00,re no",
        }
    )
    assert set(loaded["spots"].brand) == set(loaded["sessions"].brand) == {"Acme"}
    assert loaded["markets"].market.tolist() == loaded["responses"].market.tolist() == ["Reno"]
    assert loaded["customers"].brand.isna().all()
    assert loaded["customers"].customer_id.tolist() == ["1"]


def test_postal_codes_and_demographics(read):
    customers = (
        'Customer ID,ZIP,income,kids,"say ""hi"""\n1,601,"$52,000",None,1\n2,02134-1234,n/a,Two,2\n'
    )
    loaded = read(
        {
            "customers.csv": customers,
            "areas.parquet": pd.DataFrame({"zip": [601, 2134], "age": [1.234, 2]}),
        }
    )
    assert (
        loaded["customers"].postal_code.tolist()
        == loaded["areas"].postal_code.tolist()
        == ["00601", "02134"]
    )
    assert loaded["customers"].income.fillna(-1).tolist() == [52_000, -1]
    assert loaded["customers"].kids.tolist() == ["None", "Two"]
    assert loaded["customers"]['say "hi"'].tolist() == [1, 2]
    assert loaded["areas"].age.tolist() == [1.234, 2]
    assert read({"areas.csv": "PLZ,age\n1010,40"})["areas"].postal_code.tolist() == ["1010"]


def test_large_parquet_is_not_copied(read, monkeypatch):
    monkeypatch.setattr("afterspot.inputs.limits.COPIED_CELLS", 10)
    people = pd.DataFrame({"customer_id": np.arange(3000), "age": np.arange(3000) / 7, "sex": "f"})
    loaded = read({"customers/a [1].parquet": people})
    assert loaded["customers"].age.tolist() == people.age.tolist()
    assert loaded["customers"].source_row.tolist() == list(range(1, 3001))
    plan = loaded.connection.sql("explain select customer_id from afterspot_raw.customers")
    assert "join" not in plan.fetchall()[0][1].lower()
    assert not loaded.connection.sql("from duckdb_tables() where estimated_size > 0").fetchall()


def test_a_stay_with_one_date_may_cross_midnight(read):
    text = "Panelist,Network,Date,Start Time,End Time\n7,A,2026-03-10,23:50,00:10"
    loaded = read({"viewing.csv": text})
    assert loaded.times("viewing", "tuned_out_at") == ["2026-03-11 00:10:00"]
    assert loaded["viewing"].weight.tolist() == [1]


def test_a_table_is_read_like_a_file(read):
    connection = duckdb.connect()
    connection.execute(
        "create schema web; create table web.visits as "
        "select timestamp '2026-03-10' + to_seconds(n) as seen from range(2500) as t(n)"
    )
    inputs = {"sessions": {"table": "web.visits", "columns": {"started_at": "seen"}}}
    loaded = read({}, connection, inputs=inputs, timezone="Europe/Berlin")
    assert loaded.times("sessions", "started_at")[0] == "2026-03-09 23:00:00"
    assert loaded["sessions"].sessions.sum() == 2500


def test_users_add_aliases(read):
    aliases = "input,column,alias\nspots,cost,Coût\n"
    loaded = read({"spots.csv": SPOTS.replace("cost", "COUT"), "column_aliases.csv": aliases})
    assert loaded["spots"].cost.sum() == 10


def test_check_gives_the_account_and_the_cover(folder):
    text = check(
        folder_settings(folder({"spots.csv": SPOTS + "Total,,12", "sessions.csv": SESSIONS}))
    )
    assert "Spend is 10.00; its own total is 12.00, which differs by 2.00" in text
    assert "the traffic covers 1 of 2 airings" in text
    with pytest.raises(InputError, match=r"(?s)2 loaded.*A build would stop.*row 4"):
        check(folder_settings(folder({"spots.csv": SPOTS + "soon,A,1"})))


def test_the_marts_account_for_every_row(folder, build):
    files = {
        "spots/a.csv": SPOTS + "Total,,10",
        "spots/b.csv": SPOTS + "soon,A,1",
        "readme.md": "x",
    }
    built = build(
        folder(files | {"afterspot.yml": "allow_rejected_rows: true"}), "+dim_inputs column_aliases"
    )
    counts = built["fct_input_files"].set_index("source_file").filter(like="_count")
    assert counts.T.to_dict("list") == {
        "spots/a.csv": [4, 0, 2, 2, 0],
        "spots/b.csv": [4, 2, 0, 1, 1],
        "readme.md": [0] * 5,
    }
    assert built["dim_inputs"].query("is_given").input.tolist() == ["spots"]
    assert built["fct_input_rows"].query("disposition == 'rejected'").row_numbers.tolist() == ["4"]
