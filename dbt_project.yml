name: afterspot
version: "0.1.0"
config-version: 2
profile: afterspot
require-dbt-version: [">=1.11.0", "<1.12.0"]

model-paths: [models, python_models]
test-paths: [tests/data]
clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

# Every setting and its default. docs/settings.md explains them.
vars: &defaults
  data_dir: null
  timezone: null
  inputs: {}
  allow_rejected_rows: false
  interval_level: 0.95
  memory_limit: null
  scheduler: null

  control_channels: []
  target_cost_per_lift: null

  engine: exact
  bin_s: 10
  impact_duration_s: 240
  correlation_threshold: 0.5
  control_limit: 5
  forest_trees: 500
  forest_depth: 15

  min_response_lag_s: 0
  max_response_lag_s: 7200
  vigilance: 1.0

  geo_control_count: 5

models:
  afterspot:
    +materialized: table
    +schema: internal
    +access: protected
    staging:
      +materialized: view
      stg_vars:
        +meta:
          defaults: *defaults
    intermediate:
      core:
        int_session_bins: &reused
          +materialized: incremental
          +incremental_strategy: append
          +on_schema_change: sync_all_columns
          +database: "{{ 'reused' if target.name == 'afterspot_build' else target.database }}"
      impact:
        int_baselines: *reused
    impact:
      window_fits: *reused
    marts:
      +schema: null
      +access: public
      +contract:
        enforced: true

seeds:
  afterspot:
    +schema: internal
