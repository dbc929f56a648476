import json
from typing import Any

import pyarrow as pa

from afterspot.bridge import or_refusal
from afterspot.cluster import require_cluster
from afterspot.impact.engines import require_engine
from afterspot.settings import resolve_settings

TYPES = {"control_channels": pa.list_(pa.string()), "target_cost_per_lift": pa.float64()}


def settings_row(session: Any, project_vars: str, command_line_vars: str) -> pa.Table:
    settings = resolve_settings(json.loads(project_vars), json.loads(command_line_vars))
    require_engine(settings.engine)
    if settings.scheduler:
        require_cluster(settings.scheduler)
    if settings.memory_limit:
        session.execute(f"set memory_limit = '{settings.memory_limit}'")
    values = settings.model_dump(exclude={"data_dir", "inputs", "memory_limit", "scheduler"}) | {
        "timezone": settings.timezone or "UTC",
        "control_channels": [channel.strip().lower() for channel in settings.control_channels],
        "as_json": settings.model_dump_json(exclude_unset=True),
    }
    return pa.table({name: pa.array([value], TYPES.get(name)) for name, value in values.items()})


def model(dbt: Any, session: Any) -> pa.Table:
    [given] = dbt.ref("stg_vars").fetchall()
    return or_refusal(settings_row, session, *given)
