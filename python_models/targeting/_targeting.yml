models:
  - name: demographics
    description: >
      One row per demographic, with its `position` (from 0), its reference mean and standard
      deviation and the SQL for its z-score, and one row per column that is left out.
    config:
      post_hook: "{{ afterspot.stop_on_input_error() }}"
  - name: cell_sums
    description: >
      One row per cell of `int_cell_members`, with the sum and count of its known z-scores as lists
      by position. Cells can be as small as one customer, so this is never published.
  - name: published_profiles
    description: >
      One row per profile that may be published, with its counts, means and z-scores as lists by
      position. A hidden value is NaN.
  - name: station_matches
    description: >
      One row per brand and station, with both scores, their reasons and their held-out versions,
      and one per brand and station's program or daypart.
  - name: match_thresholds
    description: One row per brand, score, outcome and cut of the paper's threshold table.
  - name: station_costs
    description: One row per brand and bought station, with its expected cost per response.
