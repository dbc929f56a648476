"""The demo: a simulated campaign, written once to the user's cache folder."""

import hashlib
import tempfile
from pathlib import Path

import pandas as pd
import yaml
from filelock import FileLock

from afterspot import CACHE, DEMO_PREFIX
from afterspot.simulate import geo, responses, targeting, viewing
from afterspot.simulate.campaign import CampaignOptions, simulate_campaign

SETTINGS = {"timezone": "Europe/London", "control_channels": ["email"]}


def demo_inputs() -> dict[str, pd.DataFrame]:
    campaign = simulate_campaign(
        CampaignOptions(
            seed=7, brands=2, days=21, sessions_per_day=20_000, spots_per_day=40, grain_s=60
        )
    )
    inputs = {"spots": campaign.spots, "sessions": campaign.sessions}
    inputs |= responses.demo_inputs(campaign.spots, campaign.truth["lift"])
    for area in (targeting, viewing, geo):
        inputs |= area.demo_inputs(inputs)
    return inputs


def demo_dir() -> Path:
    """Return the demo's data folder, generating it on first use."""
    # The name follows the simulators' source, so a changed demo is never read stale.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    folder = CACHE / f"{DEMO_PREFIX}{hashlib.sha256(sources).hexdigest()[:8]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "demo.lock"):
        if not folder.exists():
            draft = Path(tempfile.mkdtemp(dir=CACHE))
            for name, frame in demo_inputs().items():
                frame.to_parquet(draft / f"{name}.parquet", index=False)
            (draft / "afterspot.yml").write_text(yaml.safe_dump(SETTINGS))
            draft.rename(folder)
    return folder
