"""Copies the marts, and nothing else, out of the build's private database."""

from pathlib import Path

import duckdb

from afterspot.runner import Build

# The newest file format that DuckDB 1.x drivers open.
STORAGE_VERSION = "v1.2.0"


def export_marts(build: Build, folder: Path) -> None:
    """Write `marts/<mart>.parquet`, and `afterspot.duckdb` with the marts' descriptions."""
    (folder / "marts").mkdir()
    config = {"storage_compatibility_version": STORAGE_VERSION}
    with duckdb.connect(folder / "afterspot.duckdb", config=dict(config)) as published:
        published.execute("set enable_progress_bar = false")
        published.execute(f"attach {_text(str(build.database))} as built (read_only)")
        published.begin()
        for mart in sorted(build.marts, key=lambda mart: mart.name):
            statements = [
                f"create table {mart.name} as from built.{mart.name}",
                f"comment on table {mart.name} is {_text(mart.description)}",
                *(
                    f'comment on column {mart.name}."{column}" is {_text(description)}'
                    for column, description in mart.column_descriptions.items()
                ),
            ]
            published.execute(";".join(statements))
            parquet = folder / "marts" / f"{mart.name}.parquet"
            published.sql(f"from built.{mart.name}").write_parquet(str(parquet))
        published.commit()
        # Closing would hide a checkpoint that fails on a full disk.
        published.execute("checkpoint")


def _text(value: str) -> str:
    return str(duckdb.ConstantExpression(value))
