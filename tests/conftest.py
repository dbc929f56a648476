import duckdb
import pytest
import yaml

from afterspot.runner import run_dbt


class Built:
    """A finished build. `built["fct_airing_lift"]` is any model's table, as a data frame."""

    def __init__(self, database):
        self.database = database

    def sql(self, query):
        with duckdb.connect(self.database, read_only=True) as connection:
            connection.execute("set search_path = 'main,main_internal'; set timezone = 'UTC'")
            return connection.sql(query).df()

    def __getitem__(self, model):
        return self.sql(f"from {model}")


@pytest.fixture(scope="session")
def data_folder(tmp_path_factory):
    """Write data frames as Parquet inputs, and `settings` as afterspot.yml, in a new folder."""

    def write(settings=None, **inputs):
        folder = tmp_path_factory.mktemp("data")
        for name, frame in inputs.items():
            frame.to_parquet(folder / f"{name}.parquet", index=False)
        (folder / "afterspot.yml").write_text(yaml.safe_dump(settings or {}))
        return folder

    return write


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Build a data folder, with the data tests. `select` is a dbt selector such as `+my_mart`."""
    # One target folder lets dbt reuse its parse of the project.
    target = tmp_path_factory.mktemp("target")

    def run(folder, select=None):
        arguments = [f"--target-path={target}", "--exclude-resource-type=unit_test"]
        if select:
            arguments += ["--select", select, "--indirect-selection=cautious"]
        work_dir = tmp_path_factory.mktemp("work")
        return Built(run_dbt(work_dir, {"data_dir": folder}, arguments).database)

    return run
