models:
  - name: lift_fits
    description: >
      One row per brand with airings: the fit of its whole timeline. Lists hold its airings' lift,
      the intervals of its totals, its channels, station clocks, response curve and minutes.
    config:
      post_hook: "{{ afterspot.stop_on_input_error() }}"
