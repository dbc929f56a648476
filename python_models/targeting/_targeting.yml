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
