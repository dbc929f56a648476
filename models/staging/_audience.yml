models:
  - name: stg_viewing
    description: One row per stay, with the starts of its first and last minutes in epoch seconds.
  - name: stg_viewing_seconds
    description: One row per stay that is known to the second, in epoch seconds.
  - name: stg_breaks
    description: >
      One row per logged break, with any problem. `start_s` is the first second that no earlier
      break covers.

unit_tests:
  - name: back_to_back_breaks_do_not_overlap
    model: stg_breaks
    given:
      - input: ref('loaded_inputs')
        rows: []
      - input: source('raw', 'breaks')
        format: csv
        rows: |
          break_id,station,starts_at,ends_at
          first,A,1970-01-01 00:00:00+00,1970-01-01 00:01:00+00
          next,A,1970-01-01 00:01:00+00,1970-01-01 00:02:00+00
          early,A,1970-01-01 00:01:59+00,1970-01-01 00:03:00+00
          typo,B,1970-01-01 00:00:00+00,1970-01-01 01:00:01+00
          hour,B,1970-01-01 00:00:10+00,1970-01-01 01:00:10+00
    expect:
      rows:
        - {logged_id: first, start_s: 0, problem: null, is_counted: true}
        - {logged_id: next, start_s: 60, problem: null, is_counted: true}
        - {logged_id: early, start_s: 120, problem: overlap, is_counted: true}
        - {logged_id: typo, start_s: 0, problem: over_an_hour, is_counted: false}
        - {logged_id: hour, start_s: 10, problem: null, is_counted: true}
