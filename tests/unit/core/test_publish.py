import errno
import multiprocessing
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from afterspot.build import borrowed
from afterspot.errors import InputError
from afterspot.publish import PUBLIC_NAMES, STATE, next_set

FILES = ["marts/fct_one.parquet" if name == "marts" else name for name in PUBLIC_NAMES]


def publish(out, text):
    with next_set(out) as draft:
        (draft / "marts").mkdir()
        for name in FILES:
            (draft / name).write_text(text)


def published(out):
    return {(out / name).read_text() for name in FILES}


def publish_until_killed(out, fatal_step):
    """Die as `kill -9` would, just before the given operation on a file."""
    steps = count()

    def audit(event, _):
        is_file_step = event == "open" or (event.startswith("os.") and event != "os.kill")
        if is_file_step and next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(audit)
    publish(out, "new")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_step_leaves_one_whole_set_and_the_next_run_recovers(tmp_path):
    outcomes = []
    for fatal_step in count():
        publish(tmp_path, "old")
        assert len(list((tmp_path / STATE).glob("set-*"))) == 1
        run = multiprocessing.get_context("fork").Process(
            target=publish_until_killed, args=(tmp_path, fatal_step)
        )
        run.start()
        run.join()
        if run.exitcode != -signal.SIGKILL:
            break
        [whole] = published(tmp_path)
        outcomes.append(whole)

    assert run.exitcode == 0
    assert set(outcomes) == {"old", "new"}


def test_a_full_disk_leaves_the_last_set_and_frees_the_draft(tmp_path):
    publish(tmp_path, "old")

    with pytest.raises(OSError, match="No space"), next_set(tmp_path) as draft:
        (draft / FILES[1]).write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    assert published(tmp_path) == {"old"}
    assert not draft.exists()


def test_earlier_work_is_reused_only_if_it_is_undamaged(tmp_path):
    kept, in_use = tmp_path / "reused.duckdb", tmp_path / "in_use"
    with borrowed(kept, in_use):
        in_use.write_text("first")
    with borrowed(kept, in_use):
        assert in_use.read_text() == "first"

    kept.write_text("fir5t")

    with borrowed(kept, in_use):
        assert not in_use.exists()
        in_use.write_text("second")
    assert kept.read_text() == "second"


def test_builds_into_one_folder_take_turns(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(publish, [tmp_path] * 8, "abcdefgh"))

    assert len(published(tmp_path)) == 1


def test_a_copied_output_folder_can_be_built_into(tmp_path):
    publish(tmp_path / "first", "old")
    shutil.copytree(tmp_path / "first", tmp_path / "copy")

    publish(tmp_path / "copy", "new")

    assert published(tmp_path / "copy") == {"new"}
    assert published(tmp_path / "first") == {"old"}


@pytest.mark.parametrize("is_built", [False, True])
def test_the_users_own_files_are_never_replaced(tmp_path, is_built):
    if is_built:
        publish(tmp_path, "old")
    (tmp_path / "marts").mkdir(exist_ok=True)
    (tmp_path / "marts/mine.sql").write_text("mine")

    with pytest.raises(InputError, match="Move"):
        publish(tmp_path, "new")

    assert (tmp_path / "marts/mine.sql").read_text() == "mine"
