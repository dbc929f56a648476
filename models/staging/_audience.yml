models:
  - name: stg_viewing
    description: One row per stay, with the starts of its first and last minutes in epoch seconds.
  - name: stg_viewing_seconds
    description: One row per stay that is known to the second, in epoch seconds.
  - name: stg_breaks
    description: >
      One row per logged break, with any problem. `start_s` is the first second that no earlier
      break covers.
