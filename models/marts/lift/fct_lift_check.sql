select
    brand,
    status,
    placebo_verdict,
    placebo_count::integer as placebo_count,
    placebo_false_alarms::integer as placebo_false_alarms,
    placebo_lift_per_airing,
    placebo_spread,
    interval_widening,
    better_offset_h::integer as better_offset_h,
    dispersion,
    uses_controls
from {{ ref('lift_fits') }}
order by brand
