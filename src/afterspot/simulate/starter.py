"""`afterspot init`: a data folder for the user to put their own files in."""

from pathlib import Path

from afterspot.errors import InputError
from afterspot.settings import SETTINGS_FILE
from afterspot.simulate.campaign import CampaignOptions, simulate_campaign

SETTINGS = """\
# Afterspot's settings. All are optional; docs/settings.md lists the rest.
# spots.csv and sessions.csv beside this file are simulated examples: replace them with yours.

# The zone of the times in your files, and of days and dayparts, such as America/New_York.
timezone: UTC

# Channels that TV does not move. They are left out of lift.
# control_channels: [email]

# The most that you would pay for one extra session. Unset, verdicts use the brand's average.
# target_cost_per_lift: 2.50

# Usual headers are recognised. Name any that `afterspot check` says are not, as ours: yours.
# inputs:
#   spots:
#     columns: {aired_at: Hit Time, station: Net, cost: Amount}
#   sessions:
#     columns: {started_at: Minute, sessions: Visits}
"""
EXAMPLE = CampaignOptions(days=7, sessions_per_day=10_000, spots_per_day=30, stations=6)


def write_starter(folder: Path) -> None:
    # Examples beside real files would be measured with them.
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty. Give `init` a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SETTINGS_FILE).write_text(SETTINGS, encoding="utf-8")
    campaign = simulate_campaign(EXAMPLE)
    for name, frame in {"spots": campaign.spots, "sessions": campaign.sessions}.items():
        frame.drop(columns="brand").to_csv(
            folder / f"{name}.csv", index=False, date_format="%Y-%m-%d %H:%M:%S"
        )
