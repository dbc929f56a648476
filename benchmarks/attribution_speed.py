"""Time and memory to attribute a million simulated responses to 100,000 airings."""

import tempfile
from pathlib import Path

from afterspot.simulate.responses import ResponseOptions, simulate_responses
from benchmarks.response_worlds import write_inputs
from benchmarks.shared import parse_arguments, print_table, time_command

RESPONSES = 1_000_000
AIRINGS = 100_000


def measure(days: int) -> list[object]:
    """The shorter the campaign, the more candidates each response has."""
    options = ResponseOptions(
        days=days,
        spots_per_day=AIRINGS / days,
        stations=150,
        markets=200,
        keyed_per_day=0.2 * RESPONSES / days,
        tv_per_day=0.4 * RESPONSES / days,
        background_per_day=0.4 * RESPONSES / days,
    )
    with tempfile.TemporaryDirectory() as name:
        data = Path(name) / "data"
        data.mkdir()
        write_inputs([simulate_responses(options)], data)
        cost = time_command("afterspot", "build", data, "--out", Path(name) / "out")
    return [days, f"{cost.seconds:.0f}", f"{cost.peak_gb:.1f}"]


def main() -> None:
    parse_arguments(__doc__)
    print_table(["Days of campaign", "Whole build, s", "Peak GB"], map(measure, (365, 90)))


if __name__ == "__main__":
    main()
