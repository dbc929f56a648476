"""The `afterspot` command. Each command imports what it needs, so that `--help` is quick."""

import argparse
import atexit
import gc
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from afterspot.errors import BuildError, DataTestError, InputError

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_DATA_TEST = 3
EXIT_INTERRUPTED = 130

GUIDE = """\
first steps:
  afterspot demo                      see the results for a simulated campaign
  afterspot init campaign             start a data folder, with examples to replace
  afterspot check campaign            see how your files are read, in seconds
  afterspot build campaign --out out  measure every airing

exit codes:
  0 done, 1 the build failed, 2 bad input or settings, 3 a data test failed.
  A run that fails leaves the last good outputs in place.
"""
DATA_HELP = """\
a folder of inputs, each a file or a folder of files (CSV, TSV, Excel or Parquet) named spots,
sessions, responses, customers, viewing, breaks and so on, with an optional afterspot.yml"""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    import duckdb

    # dbt makes millions of small objects. Scanning them for cycles took a fifth of a small build.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        print(arguments.run(arguments))
    except InputError as error:
        return _fail(str(error), EXIT_BAD_INPUT)
    except DataTestError as error:
        return _fail(f"A data test failed, so nothing was published.\n{error}", EXIT_DATA_TEST)
    except (BuildError, OSError, duckdb.Error) as error:
        return _fail(f"The run failed, so nothing was published.\n{error}", EXIT_FAILED)
    except KeyboardInterrupt:
        return _fail("Interrupted.", EXIT_INTERRUPTED)
    return 0


def _fail(message: str, code: int) -> int:
    print(f"afterspot: {message}", file=sys.stderr)
    return code


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="afterspot",
        description="Measure what each TV airing did: visits, orders and real audience.",
        epilog=GUIDE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=version("afterspot"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add(
        run: Callable[[argparse.Namespace], str], data: bool = False, out: bool = False
    ) -> argparse.ArgumentParser:
        name = run.__name__.strip("_").replace("_", "-")
        command = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        command.set_defaults(run=run)
        if data:
            command.add_argument("data", metavar="DATA", type=Path, help=DATA_HELP)
        if out:
            command.add_argument(
                "--out", type=Path, default=Path("out"), help="where to publish (default: out)"
            )
        return command

    add(_demo, out=True).set_defaults(local=True)
    add(_init).add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    add(_check, data=True)
    add(_build, data=True, out=True).add_argument(
        "--local", action="store_true", help="fit on this machine even if `scheduler` is set"
    )
    build_all = add(_build_all, out=True)
    build_all.add_argument("folders", metavar="DATA", type=Path, nargs="+", help="data folders")
    build_all.add_argument("--scheduler", help="a Dask scheduler, such as tcp://127.0.0.1:8786")
    add(_tune, data=True)
    return parser


def _build(arguments: argparse.Namespace) -> str:
    """Build and test every mart from a data folder, then publish them."""
    from afterspot.build import build
    from afterspot.report import headlines

    overrides = {"scheduler": None} if arguments.local else {}
    with _progress() as on_step:
        build(arguments.data, arguments.out, overrides, on_step)
    return headlines(arguments.out)


def _build_all(arguments: argparse.Namespace) -> str:
    """Build many advertisers' folders, each into OUT/<folder name>. One failure stops no other."""
    from afterspot.agency import build_all, describe

    with _progress() as on_step:
        on_step(f"Building {len(arguments.folders)} folders")
        outcomes = build_all(arguments.folders, arguments.out, arguments.scheduler)
    print(describe(outcomes))
    codes = [outcome.exit_code for outcome in outcomes if outcome.exit_code]
    if codes:
        message = f"{len(codes)} of {len(outcomes)} builds failed."
        raise SystemExit(_fail(message, max(EXIT_FAILED, min(codes))))
    return f"Built all {len(outcomes)} into {arguments.out}."


def _init(arguments: argparse.Namespace) -> str:
    """Start a data folder, with a commented afterspot.yml and simulated example inputs."""
    from afterspot.simulate.starter import write_starter

    write_starter(arguments.folder)
    folder = shlex.quote(str(arguments.folder))
    return (
        f"Wrote afterspot.yml and simulated examples to {folder}.\n"
        "Replace spots.csv and sessions.csv with your own files, set your time zone, and run:\n"
        f"  afterspot check {folder}\n  afterspot build {folder} --out out"
    )


def _check(arguments: argparse.Namespace) -> str:
    """Show how each file is read and what was assumed, without fitting anything."""
    from afterspot.inputs.check import check
    from afterspot.settings import folder_settings

    return check(folder_settings(arguments.data))


def _demo(arguments: argparse.Namespace) -> str:
    """Build a simulated campaign, to see what Afterspot gives."""
    from afterspot.simulate.demo import demo_dir

    arguments.data = demo_dir()
    return f"These results are for a simulated campaign.\n\n{_build(arguments)}"


def _tune(arguments: argparse.Namespace) -> str:
    """Compare settings for the TV-Impact paper's measures on your data. Lift needs no tuning."""
    from afterspot.impact.tuning import describe, tune
    from afterspot.settings import folder_settings

    with _progress() as on_step:
        return describe(tune(folder_settings(arguments.data), on_step))


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """Show the current step on a terminal, and nothing when piped."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Reading the settings") as status:
        yield lambda step: status.update(Text(step))
