"""Loads every input into the raw schema."""

import pyarrow as pa
from duckdb import DuckDBPyConnection

from afterspot.errors import InputError
from afterspot.inputs.schema import INPUTS, RAW_SCHEMA, Input
from afterspot.settings import Settings


def load_inputs(connection: DuckDBPyConnection, settings: Settings) -> pa.Table:
    """Write each input to the raw schema, and return the account."""
    connection.execute(f"create schema if not exists {RAW_SCHEMA}")
    given = [_load(connection, settings, spec) for spec in INPUTS.values()]
    if not any(given):
        raise InputError(f"{settings.data_dir} holds no input.")
    branded = [name for name, spec in INPUTS.items() if spec.column("brand")]
    named = " union ".join(f"select brand from {RAW_SCHEMA}.{name}" for name in branded)
    brands = connection.sql(f"from ({named}) where brand is not null").fetchall()
    for name in set(branded) - {"customers"}:
        connection.execute(
            f"update {RAW_SCHEMA}.{name} set brand = ? where brand is null",
            brands[0] if brands else ["default"],
        )
    return pa.table({"input": list(INPUTS), "is_given": given})


def _load(connection: DuckDBPyConnection, settings: Settings, spec: Input) -> bool:
    paths = [
        path
        for pattern in (f"{spec.name}.*", f"{spec.name}/*")
        for path in sorted(settings.data_dir.glob(pattern) if settings.data_dir else [])
    ]
    source = "(select 1 as _ limit 0)"
    if paths:
        reader = "read_parquet" if paths[0].suffix == ".parquet" else "read_csv"
        source = f"{reader}({[str(path) for path in paths]})"
    relation = connection.sql(f"from {source}")
    types = dict(zip(relation.columns, map(str, relation.types), strict=True))
    mapping = settings.inputs[spec.name].columns if spec.name in settings.inputs else {}
    selected = []
    for column in spec.columns:
        header = mapping.get(column.name, column.name)
        found = types.pop(header, None)
        value = f'"{header}"' if found else "null"
        if column.kind == "instant" and found == "TIMESTAMP":
            value = f"timezone('{settings.timezone or 'UTC'}', {value})"
        value = f"{value}::{column.sql_type}"
        if column.default is not None:
            value = f"coalesce({value}, {column.default!r})"
        selected.append(f'{value} as "{column.name}"')
    if spec.others == "attributes":
        pairs = ", ".join(f"'{name}': \"{name}\"::varchar" for name in types)
        selected += [
            f"map {{{pairs}}}::map(varchar, varchar) as attributes",
            "case when max(second(aired_at)) over () = 0 then 60 else 1 end as time_precision_s",
        ]
    if spec.others == "demographics" and paths:
        selected += [f'"{name}"' for name in types]
    selected += [f"'{paths[0].name if paths else ''}' as source_file"]
    selected += ["row_number() over () + 1 as source_row"]
    connection.execute(
        f"create or replace table {RAW_SCHEMA}.{spec.name} as "
        f"select {', '.join(selected)} from {source}"
    )
    return bool(paths)
