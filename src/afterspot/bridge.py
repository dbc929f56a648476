"""What the dbt Python models share."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyRelation

from afterspot import DEMO_PREFIX
from afterspot.errors import InputError
from afterspot.settings import Settings


def settings_table(settings: Settings) -> pa.Table:
    """Return the one row of the `settings` model."""
    values = settings.model_dump(exclude={"data_dir", "inputs", "memory_limit", "scheduler"}) | {
        "timezone": settings.timezone or "UTC",
        "control_channels": [channel.strip().lower() for channel in settings.control_channels],
        "version": version("afterspot"),
        "is_simulated": bool(settings.data_dir and settings.data_dir.name.startswith(DEMO_PREFIX)),
        "as_json": settings.model_dump_json(exclude_unset=True),
    }
    # Arrow cannot tell the type of an empty value.
    types = {"control_channels": pa.list_(pa.string()), "target_cost_per_lift": pa.float64()}
    return pa.table({name: pa.array([value], types.get(name)) for name, value in values.items()})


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
