"""Changes the files in an output folder as one set.

Each public name is a link through `.afterspot/current`, itself a link to the newest whole set.
Replacing that one link is atomic, so a run that dies at any point leaves the last set in place.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from afterspot.errors import InputError

STATE = ".afterspot"
CURRENT = "current"
PUBLIC_NAMES = ["marts", "afterspot.duckdb", "report.html", "report.xlsx"]


@contextmanager
def next_set(out: Path) -> Iterator[Path]:
    """Yield an empty folder to fill, and publish it if the block succeeds.

    A second build into the same folder waits here for the first.
    """
    state = out / STATE
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder.")
    for name in PUBLIC_NAMES:
        if (out / name).exists() and not (state / CURRENT).exists():
            raise InputError(f"{out / name} is not Afterspot's. Move it, or choose another --out.")
    for path in out.glob("marts/[!.]*"):
        if not (path.name.startswith(("fct_", "dim_")) and path.suffix == ".parquet"):
            raise InputError(f"Move {path} elsewhere: a build replaces all of {path.parent}.")
    state.mkdir(parents=True, exist_ok=True)
    with FileLock(state / "lock"):
        _drop_unused_sets(state)
        draft = state / f"set-{uuid.uuid4().hex}"
        draft.mkdir()
        try:
            yield draft
            _flush(draft)
            # Copying an output folder can turn its links into plain files, which are relinked here.
            for name in PUBLIC_NAMES:
                _link(out / name, Path(STATE, CURRENT, name), state)
            _link(state / CURRENT, Path(draft.name), state)
        finally:
            _drop_unused_sets(state)


def _link(path: Path, target: Path, state: Path) -> None:
    staged = state / "link"
    staged.unlink(missing_ok=True)
    staged.symlink_to(target)
    if path.is_dir() and not path.is_symlink():
        path.rename(state / f"set-{uuid.uuid4().hex}")
    staged.replace(path)


def _flush(folder: Path) -> None:
    """Put the set on disk before it is linked, in case the power fails."""
    for path in [*folder.rglob("*"), folder]:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _drop_unused_sets(state: Path) -> None:
    for folder in state.glob("set-*"):
        if folder.resolve() != (state / CURRENT).resolve():
            shutil.rmtree(folder)
