"""A rebuild into the same output reuses work, and gives the marts of a build from nothing."""

import duckdb
import pandas as pd
import pytest

from afterspot.cli import main
from afterspot.impact import fits
from afterspot.runner import run_dbt
from afterspot.simulate.campaign import CampaignOptions, simulate_campaign

SETTINGS = {"timezone": "America/New_York", "control_channels": ["email"], "forest_trees": 10}
MARTS = ["fct_ad_group_impact", "fct_ad_group_bins", "fct_ad_group_controls", "fct_traffic_gaps"]
MARTS += ["fct_imaginary_ad_error"]
DAY = pd.Timedelta(days=1)


def simulate(**options):
    campaign = simulate_campaign(CampaignOptions(brands=2, sessions_per_day=9000, **options))
    return campaign.spots, campaign.sessions


@pytest.fixture
def fitted(monkeypatch):
    """The size of each batch of windows that reaches the engine."""
    sizes, forecast = [], fits.forecast

    def counting(windows, **options):
        sizes.append(len(windows.control_counts))
        return forecast(windows, **options)

    monkeypatch.setattr(fits, "forecast", counting)
    return sizes


def test_a_new_day_refits_only_its_own_windows(data_folder, tmp_path, fitted):
    spots, sessions = simulate(days=10, spots_per_day=30, grain_s=1)
    last_day = sessions["started_at"].max().floor("D")
    yesterday = data_folder(
        SETTINGS,
        spots=spots[spots["aired_at"] < last_day],
        sessions=sessions[sessions["started_at"] < last_day],
    )
    today = data_folder(SETTINGS, spots=spots, sessions=sessions)

    def build(folder, name):
        fitted.clear()
        assert main(["build", str(folder), "--out", str(tmp_path / name)]) == 0
        return sum(fitted)

    build(yesterday, "daily")
    refitted, all_windows = build(today, "daily"), build(today, "fresh")

    assert 0 < refitted < all_windows / 5
    for path in (tmp_path / "fresh/marts").iterdir():
        daily = pd.read_parquet(tmp_path / "daily/marts" / path.name)
        pd.testing.assert_frame_equal(daily, pd.read_parquet(path), check_exact=True, obj=path.stem)


def test_every_kind_of_change_is_noticed(data_folder, tmp_path):
    spots, sessions = simulate(days=66, spots_per_day=8)
    start = sessions["started_at"].min()

    def on_day(times, number):
        return (times - start) // DAY == number

    def marts(folder, work):
        arguments = [f"--target-path={tmp_path / 'target'}", "--select", *(f"+{m}" for m in MARTS)]
        arguments += ["--resource-type=model", "--resource-type=seed"]
        with duckdb.connect(run_dbt(work, {"data_dir": folder}, arguments).database) as built:
            return [built.sql(f"from {mart} order by all").to_arrow_table() for mart in MARTS]

    is_b = sessions["brand"] == "Brand B"
    late = sessions[on_day(sessions["started_at"], 1) & is_b].iloc[::7]
    with_late = pd.concat([sessions, late])
    blast = sessions[on_day(sessions["started_at"], 64)].assign(channel="email")
    moved = spots["aired_at"] + on_day(spots["aired_at"], 2).astype(int) * pd.Timedelta(minutes=11)
    changes = {
        "late sessions": {"sessions": with_late},
        "late sessions in a control": {"sessions": pd.concat([with_late, blast])},
        "a corrected log": {"spots": spots.assign(aired_at=moved)},
        "a deleted log": {"spots": spots[~on_day(spots["aired_at"], 40)]},
        "a changed setting": {"settings": SETTINGS | {"control_limit": 1}},
    }
    given = {"settings": SETTINGS, "spots": spots, "sessions": sessions}
    before = marts(data_folder(**given), tmp_path / "daily")
    for name, change in changes.items():
        given |= change
        folder = data_folder(**given)
        daily = marts(folder, tmp_path / "daily")
        assert daily != before, name
        assert daily == marts(folder, tmp_path / name), name
        before = daily
