import io

import duckdb
import openpyxl
import pandas as pd
import pytest

from afterspot.inputs.load import load_inputs
from afterspot.settings import folder_settings


class Read:
    """`read["spots"]` is a raw table, and `read.files[name]` is a file's account."""

    def __init__(self, connection, account):
        self.connection = connection
        self.files = {f["source_file"]: f for row in account.to_pylist() for f in row["files"]}
        for file in self.files.values():
            assert file["row_count"] == sum(outcome["row_count"] for outcome in file["outcomes"])

    def __getitem__(self, name):
        return self.connection.sql(
            f"from afterspot_raw.{name} order by source_file, source_row"
        ).df()

    def times(self, name="spots", column="aired_at"):
        return self[name][column].dt.strftime("%Y-%m-%d %H:%M:%S").tolist()

    def rows(self, file, disposition):
        outcomes = self.files[file]["outcomes"]
        return {o["reason"]: o["row_numbers"] for o in outcomes if o["disposition"] == disposition}

    def notes(self, file):
        return " ".join(self.files[file]["notes"])


def workbook_bytes(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


@pytest.fixture
def folder(tmp_path_factory):
    """Write files from text, bytes, a data frame (Parquet) or a dict of sheets (XLSX)."""

    def write(files):
        root = tmp_path_factory.mktemp("inputs")
        for name, content in files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, pd.DataFrame):
                content.to_parquet(path, index=False)
            elif isinstance(content, dict):
                path.write_bytes(workbook_bytes(content))
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return write


@pytest.fixture
def read(folder):
    def load(files, connection=None, **settings):
        connection = connection or duckdb.connect()
        return Read(connection, load_inputs(connection, folder_settings(folder(files), **settings)))

    return load
