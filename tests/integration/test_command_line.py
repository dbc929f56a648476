"""The commands as a user runs them, and what a failed run leaves behind."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest

from afterspot import PROJECT_DIR, runner
from afterspot.cli import main


def afterspot(*arguments, **options):
    command = [sys.executable, "-m", "afterspot", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def contents(out):
    paths = [*out.glob("[!.]*.*"), *out.glob("marts/*")]
    return {path.relative_to(out): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home") / "Joe's {{ campaign }}"
    assert main(["init", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def first_run(campaign):
    env = os.environ | {"DBT_PROFILE": "another_project"}
    return afterspot("build", campaign, "--out", campaign.parent / "Joe's out #1", env=env)


@pytest.fixture
def out(campaign, first_run, tmp_path):
    """A copy of a good output folder."""
    return shutil.copytree(campaign.parent / "Joe's out #1", tmp_path / "out", symlinks=True)


def test_a_piped_build_prints_the_results_and_nothing_else(first_run):
    assert (first_run.returncode, first_run.stderr) == (0, "")
    assert "210" in first_run.stdout
    assert "report.html" in first_run.stdout


def test_the_database_holds_the_marts_alone_with_their_descriptions(out):
    declared = {path.stem for path in (PROJECT_DIR / "models/marts").rglob("*.sql")}

    with duckdb.connect(out / "afterspot.duckdb", read_only=True) as marts:
        tables = marts.sql("from duckdb_tables()").df()
        columns = marts.sql("from duckdb_columns() where not internal").df()
        [run] = marts.sql("from dim_run").df().to_dict("records")

    assert set(tables["table_name"]) == declared == {path.stem for path in out.glob("marts/*")}
    assert pd.concat([tables["comment"], columns["comment"]]).fillna("").str.len().min() > 0
    assert list(run["input_files"]) == ["sessions.csv", "spots.csv"]
    assert json.loads(run["settings"])["engine"] == "exact"
    assert {path.name for path in out.rglob("*.duckdb*")} == {"afterspot.duckdb", "reused.duckdb"}
    with duckdb.connect(out / ".afterspot/reused.duckdb", read_only=True) as reused:
        kept = {name for (name,) in reused.sql("select table_name from duckdb_tables()").fetchall()}
    assert kept == {"int_session_bins", "int_baselines", "window_fits"}


def test_a_build_succeeds_while_a_reader_has_the_last_one_open(campaign, out, tmp_path):
    fewer = shutil.copytree(campaign, tmp_path / "fewer")
    pd.read_csv(fewer / "spots.csv").head(100).to_csv(fewer / "spots.csv", index=False)

    with duckdb.connect(out / "afterspot.duckdb", read_only=True) as reader:
        assert afterspot("build", fewer, "--out", out).returncode == 0
        assert len(reader.table("dim_airings")) == 210

    assert len(pd.read_parquet(out / "marts/dim_airings.parquet")) == 100


def test_bad_input_is_named_and_changes_nothing(campaign, out, tmp_path, capsys):
    bad = shutil.copytree(campaign, tmp_path / "bad")
    spots = pd.read_csv(bad / "spots.csv")
    spots.loc[4, "aired_at"] = "soon"
    spots.to_csv(bad / "spots.csv", index=False)
    before = contents(out)

    assert main(["build", str(bad), "--out", str(out)]) == 2

    message = capsys.readouterr().err
    assert all(part in message for part in ("spots.csv", "row 6", "soon"))
    assert "Traceback" not in message
    assert contents(out) == before


def test_a_planted_fault_fails_a_data_test_and_changes_nothing(
    campaign, out, tmp_path, monkeypatch, capsys
):
    project = tmp_path / "project"
    for name in ("models", "python_models", "macros", "seeds", "tests/data"):
        shutil.copytree(PROJECT_DIR / name, project / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(PROJECT_DIR / name, project)
    model = project / "models/intermediate/impact/int_airing_impact.sql"
    model.write_text(
        f"select * replace (pos_impact * 1.001 as pos_impact) from ({model.read_text()})"
    )
    monkeypatch.setattr(runner, "PROJECT_DIR", project)
    before = contents(out)

    assert main(["build", str(campaign), "--out", str(out)]) == 3

    assert "airings_sum_to_their_group" in capsys.readouterr().err
    assert contents(out) == before


def test_a_disk_that_refuses_writes_changes_nothing(campaign, out):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    before = contents(out)

    run = afterspot("build", campaign, "--out", out, preexec_fn=limit_file_size)

    assert run.returncode == 1
    assert "Traceback" not in run.stderr
    assert contents(out) == before


def test_a_path_that_duckdb_cannot_use_is_refused(campaign, tmp_path):
    assert main(["build", str(campaign), "--out", str(tmp_path / "final?")]) == 2


def test_a_database_error_outside_dbt_is_reported_plainly(campaign, tmp_path, capsys):
    tight = shutil.copytree(campaign, tmp_path / "tight")
    (tight / "afterspot.yml").write_text("memory_limit: 1MB")

    assert main(["check", str(tight)]) == 1
    assert "Out of Memory" in capsys.readouterr().err


def test_an_interrupt_that_dbt_catches_is_no_failure(campaign, tmp_path, monkeypatch):
    outcome = SimpleNamespace(success=False, exception=duckdb.ConnectionException("closed"))
    outcome.exception.__context__ = KeyboardInterrupt()
    monkeypatch.setattr("dbt.cli.main.dbtRunner.invoke", lambda *_: outcome)

    assert main(["build", str(campaign), "--out", str(tmp_path)]) == 130


def test_build_all_runs_no_script_of_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "csv.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)

    with pytest.raises(SystemExit, match="2"):
        main(["build-all", "absent"])


def test_init_leaves_a_folder_in_use_alone(campaign):
    assert main(["init", str(campaign)]) == 2


@pytest.mark.heavy
def test_tune_prints_the_papers_tables(campaign, capsys):
    assert main(["tune", str(campaign)]) == 0

    counts, by_duration, by_controls, forests = capsys.readouterr().out.strip().split("\n\n")
    individual_ads = [float(line.split()[2]) for line in counts.splitlines()[2:]]
    assert individual_ads == sorted(individual_ads, reverse=True)
    assert [len(table.splitlines()) - 3 for table in (by_duration, by_controls, forests)] == [
        4,
        12,
        15,
    ]
