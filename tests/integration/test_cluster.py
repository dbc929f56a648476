"""A real scheduler and two workers on this machine."""

import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pandas as pd
import pytest

from afterspot.cli import main
from afterspot.simulate.campaign import CampaignOptions, simulate_campaign

pytestmark = pytest.mark.heavy


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def cluster(tmp_path):
    from distributed import Client

    address = free_address()
    dask = [sys.executable, "-m", "dask"]
    quiet = ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    worker = [*dask, "worker", address, "--host=127.0.0.1", "--nthreads=1", "--no-nanny", *quiet]
    commands = [[*dask, "scheduler", f"--host={address}", *quiet], worker, worker]
    processes = [subprocess.Popen(command, cwd=tmp_path) for command in commands]
    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def inputs(**options):
    campaign = simulate_campaign(CampaignOptions(sessions_per_day=20_000, **options))
    return {"spots": campaign.spots, "sessions": campaign.sessions}


def marts(out):
    return {path.stem: pd.read_parquet(path) for path in (out / "marts").iterdir()}


def kill_a_busy_worker(client):
    pids = client.run(os.getpid)
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        for worker, tasks in client.processing().items():
            if tasks:
                os.kill(pids[worker], signal.SIGKILL)
                return
        time.sleep(0.02)
    raise AssertionError("No task reached the cluster.")


def test_a_cluster_that_loses_a_worker_gives_the_local_marts(cluster, data_folder, tmp_path):
    settings = {"scheduler": cluster.scheduler.address, "forest_trees": 20}
    folder = str(data_folder(settings, **inputs(brands=2, days=25, grain_s=1)))
    assert main(["build", folder, "--out", str(tmp_path / "local"), "--local"]) == 0

    with ThreadPoolExecutor() as pool:
        killed = pool.submit(kill_a_busy_worker, cluster)
        assert main(["build", folder, "--out", str(tmp_path / "cluster")]) == 0
        killed.result()

    assert len(cluster.nthreads()) == 1
    local, remote = marts(tmp_path / "local"), marts(tmp_path / "cluster")
    assert local["fct_airing_lift"]["net_impact"].notna().sum() > 9000
    for name in local.keys() - {"dim_run"}:
        pd.testing.assert_frame_equal(remote[name], local[name], obj=name)


@pytest.mark.skipif(find_spec("tensorflow") is None, reason="needs the [tfp] extra")
def test_the_tfp_engine_gives_the_same_forecast_on_a_cluster(cluster, data_folder, build):
    given = inputs(days=1, spots_per_day=60)
    for name, column in {"spots": "aired_at", "sessions": "started_at"}.items():
        given[name] = given[name][given[name][column].dt.hour == 19]
    settings = {"engine": "tfp", "control_limit": 0}

    local, remote = (
        build(data_folder(settings | place, **given), "+fct_ad_group_impact")["fct_ad_group_impact"]
        for place in ({}, {"scheduler": cluster.scheduler.address})
    )

    assert (local["status"] == "ok").any()
    pd.testing.assert_frame_equal(remote, local)


def test_one_advertisers_bad_file_stops_no_other(cluster, data_folder, tmp_path, capsys):
    given = inputs(days=3, spots_per_day=20)
    good = [data_folder(**given), data_folder({"scheduler": cluster.scheduler.address}, **given)]
    bad = data_folder(sessions=given["sessions"], spots=given["spots"].drop(columns="aired_at"))
    options = ["--out", str(tmp_path), "--scheduler", cluster.scheduler.address]

    with pytest.raises(SystemExit, match="2"):
        main(["build-all", str(bad), *map(str, good), *options])

    assert f"{bad.name}: FAILED" in capsys.readouterr().out
    assert [len(marts(tmp_path / folder.name)["fct_airing_lift"]) for folder in good] == [60, 60]
    assert not (tmp_path / bad.name / "marts").exists()


def test_an_unreachable_scheduler_is_named(data_folder, tmp_path, capsys):
    address = free_address()
    folder = data_folder({"scheduler": address}, **inputs(days=1))

    assert main(["build", str(folder), "--out", str(tmp_path)]) == 2

    assert f"No Dask scheduler answers at {address}" in capsys.readouterr().err
