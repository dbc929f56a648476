models:
  - name: stg_vars
    description: One row with dbt's vars as JSON.
  - name: stg_spots
    description: One row per airing, with its `airing_id`.
  - name: stg_sessions
    description: One row per session or count of sessions, timed in epoch seconds.
