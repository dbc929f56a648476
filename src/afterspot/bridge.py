"""What the dbt Python models share."""

import hashlib
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyRelation

from afterspot import DEMO_PREFIX, PROJECT_DIR
from afterspot.errors import InputError
from afterspot.settings import Settings

# These say where the data is and where the work is done, and no model needs them.
_PLACES = {"data_dir", "inputs", "memory_limit", "scheduler"}


def settings_table(settings: Settings) -> pa.Table:
    """Return the one row of the `settings` model."""
    values = settings.model_dump(exclude=_PLACES) | {
        "timezone": settings.timezone or "UTC",
        "control_channels": [channel.strip().lower() for channel in settings.control_channels],
        "version": version("afterspot"),
        "is_simulated": bool(settings.data_dir and settings.data_dir.name.startswith(DEMO_PREFIX)),
        "recipe": _recipe(settings),
        "as_json": settings.model_dump_json(exclude_unset=True),
    }
    # Arrow cannot tell the type of an empty value.
    types = {"control_channels": pa.list_(pa.string()), "target_cost_per_lift": pa.float64()}
    return pa.table({name: pa.array([value], types.get(name)) for name, value in values.items()})


def _recipe(settings: Settings) -> str:
    """A digest of the code and the settings. Work done under another one is never reused."""
    digest = hashlib.sha256(settings.model_dump_json(exclude=_PLACES).encode())
    folders = [PROJECT_DIR / name for name in ("macros", "models", "python_models")]
    for folder in [Path(__file__).parent, *folders]:
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.sql")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def read_settings(relation: DuckDBPyRelation) -> Settings:
    """Return the settings that the one-row `settings` model holds."""
    [(text,)] = relation.select("as_json").fetchall()
    return Settings.model_validate_json(text)


def or_refusal(compute: Callable[..., pa.Table], *arguments: Any) -> pa.Table:
    """Return `compute(*arguments)`, or its `InputError` for the `stop_on_input_error` post-hook."""
    try:
        return compute(*arguments)
    except InputError as error:
        return pa.table({"input_error": [str(error)]})
