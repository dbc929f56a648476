import re

import pytest
import yaml

from afterspot import PROJECT_DIR
from afterspot.errors import InputError
from afterspot.settings import Settings, folder_settings, resolve_settings

DEFAULTS = yaml.safe_load((PROJECT_DIR / "dbt_project.yml").read_text())["vars"]


def test_every_setting_has_a_default_and_a_row_in_the_docs():
    documented = re.findall(r"^\| `(\w+)`", (PROJECT_DIR / "docs/settings.md").read_text(), re.M)

    assert set(DEFAULTS) == set(Settings.model_fields) == set(documented)


def test_the_command_line_beats_the_file_even_with_a_default_value(data_folder):
    folder = data_folder({"control_limit": 3, "forest_depth": 4})

    settings = resolve_settings(DEFAULTS, {"data_dir": folder, "control_limit": 5})

    assert (settings.control_limit, settings.forest_depth, settings.forest_trees) == (5, 4, 500)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time_zone: UTC", "unknown setting `time_zone`. Did you mean `timezone`?"),
        ("timezone: Mars/Olympus", "`timezone` cannot be 'Mars/Olympus'"),
        ("interval_level: 95", "`interval_level` cannot be 95"),
        ("control_limit: yes", "`control_limit` cannot be True"),
        ("engine: fast", "'exact' or 'tfp'"),
        ("inputs: {spots: {colums: {}}}", "unknown setting `inputs.spots.colums`"),
        ("{min_response_lag_s: 600, max_response_lag_s: 600}", "greater than min_response_lag_s"),
        ("timezone: UTC\ntimezone: Asia/Tokyo", "`timezone` is given twice"),
        ("timezone: 2024-13-45", "not valid YAML"),
        ("memory_limit: 0GB", "`memory_limit` cannot be '0GB'"),
        ("timezone: [", "not valid YAML"),
        ("- timezone", "`setting: value`"),
    ],
)
def test_a_bad_setting_is_named_with_its_file(tmp_path, text, message):
    (tmp_path / "afterspot.yml").write_text(text)

    with pytest.raises(InputError, match=f"afterspot.yml.*{re.escape(message)}"):
        folder_settings(tmp_path)


@pytest.mark.parametrize("data_dir", ["", "no/such/folder"])
def test_a_missing_folder_is_never_the_demo(data_dir):
    with pytest.raises(InputError, match="data_dir"):
        resolve_settings(DEFAULTS, {"data_dir": data_dir})
