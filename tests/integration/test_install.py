"""The three ways to install: a wheel, a git URL, and a dbt package in another project."""

import os
import subprocess
import sys

import duckdb
import pandas as pd
import pytest
import yaml

from afterspot import PROJECT_DIR

pytestmark = pytest.mark.heavy

GIT_URL = PROJECT_DIR.as_uri()
AIRINGS = 210


def run(*command, cwd):
    # Python's own bytecode aside, nothing may be written beside the installed code.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "XDG_CACHE_HOME": f"{cwd}/cache"}
    for name in ("NUMBA_CACHE_DIR", "PYTHONPATH"):
        environment.pop(name, None)
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, tmp_path_factory):
    """The bin folder of a new environment that holds Afterspot alone."""
    home = tmp_path_factory.mktemp(request.param)
    run(sys.executable, "-m", "venv", "venv", cwd=home)
    pip = [home / "venv/bin/python", "-m", "pip"]
    source = f"git+{GIT_URL}"
    if request.param == "wheel":
        run(*pip, "wheel", "--no-deps", PROJECT_DIR, cwd=home)
        [source] = home.glob("afterspot-*.whl")
    run(*pip, "install", "--constraint", PROJECT_DIR / "constraints.txt", source, cwd=home)
    return home / "venv/bin"


def test_it_builds_and_writes_only_to_the_output_folder(programs, tmp_path):
    run(programs / "afterspot", "init", "campaign", cwd=tmp_path)
    before = files(programs.parent) | files(tmp_path / "campaign")

    run(programs / "afterspot", "build", "campaign", "--out", "out", cwd=tmp_path)

    assert files(programs.parent) | files(tmp_path / "campaign") == before
    assert {path.name for path in tmp_path.iterdir()} == {"cache", "campaign", "out"}
    assert pd.read_parquet(tmp_path / "out/marts/fct_airing_lift.parquet")["lift"].sum() > 4000
    assert (tmp_path / "out/report.html").stat().st_size > 0


@pytest.mark.parametrize("programs", ["git"], indirect=True)
def test_as_a_dbt_package_it_reads_the_other_projects_tables(programs, tmp_path):
    run(programs / "afterspot", "init", "examples", cwd=tmp_path)
    with duckdb.connect(tmp_path / "warehouse.duckdb") as warehouse:
        warehouse.execute("create schema web")
        warehouse.read_csv(tmp_path / "examples/sessions.csv").create("web.visits")
    (tmp_path / "models").mkdir()
    (tmp_path / "models/post_log.sql").write_text(
        "select * rename (station as outlet) from 'examples/spots.csv'"
    )
    (tmp_path / "models/tv_total.sql").write_text(
        "select count(*), sum(lift) from {{ ref('afterspot', 'fct_airing_lift') }}"
    )
    inputs = {
        "spots": {"table": "post_log", "columns": {"station": "outlet"}},
        "sessions": {"table": "web.visits"},
    }
    output = {"type": "duckdb", "path": "warehouse.duckdb", "settings": {"TimeZone": "Asia/Tokyo"}}
    for name, content in {
        "dbt_project": {
            "name": "analytics",
            "profile": "analytics",
            "flags": {"send_anonymous_usage_stats": False},
            "vars": {"afterspot": {"timezone": "UTC", "inputs": inputs}},
        },
        "profiles": {"analytics": {"target": "dev", "outputs": {"dev": output}}},
        "packages": {"packages": [{"git": GIT_URL, "warn-unpinned": False}]},
    }.items():
        (tmp_path / f"{name}.yml").write_text(yaml.safe_dump(content))

    run(programs / "dbt", "deps", cwd=tmp_path)
    run(programs / "dbt", "build", "--vars", "{their_own_var: 1}", cwd=tmp_path)

    with duckdb.connect(tmp_path / "warehouse.duckdb") as warehouse:
        [(airing_count, lift)] = warehouse.sql("from tv_total").fetchall()
    assert airing_count == AIRINGS
    assert lift > 4000
