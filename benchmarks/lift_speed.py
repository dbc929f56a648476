"""The time that the lift model alone takes, with its placebo check and summaries."""

import resource
import time

from afterspot.lift.fit import fit_brand
from afterspot.lift.inputs import Brand
from afterspot.parallel import map_tasks
from afterspot.simulate.campaign import CampaignOptions, simulate_brands
from afterspot.simulate.campaign_arrays import as_brand
from benchmarks.shared import parse_arguments, print_table

SIZES = {
    "1 brand, 14 days, 40 spots a day, minutes": CampaignOptions(spots_per_day=40),
    "11 brands, 90 days, 300 spots a day, minutes": CampaignOptions(
        brands=11, days=90, spots_per_day=300
    ),
    "11 brands, 90 days, 300 spots a day, 10 s bins": CampaignOptions(
        brands=11, days=90, spots_per_day=300, grain_s=10
    ),
}


def brands(options: CampaignOptions) -> list[Brand]:
    return [
        as_brand(brand.spots, brand.sessions, options.grain_s, control="email")
        for brand in simulate_brands(options)
    ]


def main() -> None:
    parse_arguments(__doc__)
    # Compiling the kernels is left out.
    fit_brand(brands(CampaignOptions(days=2))[0])
    rows = []
    for name, options in SIZES.items():
        tasks = brands(options)
        started = time.perf_counter()
        map_tasks(fit_brand, tasks)
        peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        rows.append([name, f"{time.perf_counter() - started:.1f}", f"{peak_gb:.1f}"])
    print_table(["Campaign", "Seconds", "Peak GB, with the simulation"], rows)


if __name__ == "__main__":
    main()
