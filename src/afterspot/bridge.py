"""What the dbt Python models share."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyRelation

from afterspot.errors import InputError
from afterspot.settings import Settings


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
