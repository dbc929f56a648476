import json
from typing import Any

import pyarrow as pa

from afterspot.bridge import or_refusal, settings_table
from afterspot.cluster import require_cluster
from afterspot.impact.engines import require_engine
from afterspot.parallel import use_one_blas_thread
from afterspot.settings import resolve_settings


def prepare(session: Any, project_vars: str, command_line_vars: str) -> pa.Table:
    settings = resolve_settings(json.loads(project_vars), json.loads(command_line_vars))
    require_engine(settings.engine)
    use_one_blas_thread()
    if settings.scheduler:
        require_cluster(settings.scheduler)
    if settings.memory_limit:
        session.execute(f"set memory_limit = '{settings.memory_limit}'")
    return settings_table(settings)


def model(dbt: Any, session: Any) -> pa.Table:
    [given] = dbt.ref("stg_vars").fetchall()
    return or_refusal(prepare, session, *given)
