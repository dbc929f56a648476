models:
  - name: fct_lift_summary
    description: >
      One row per brand, dimension and value. Each dimension's rows add up to the brand's total.
    data_tests:
      - unique_key:
          arguments:
            columns: [brand, dimension, value]
      - holds:
          name: cost_per_lift_needs_a_lift_above_zero
          arguments:
            expression: cost_per_lift is null or (cost_per_lift >= 0 and lift > 0)
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: dimension
        data_type: varchar
        description: >
          `total`, `station`, `daypart`, `weekday`, `program`, `creative`, `length`, `market`,
          `week`, or one of the log's own columns.
        constraints: [type: not_null]
      - name: value
        data_type: varchar
        description: >
          The dimension's value, or `(none)`. A length is in seconds, and a week is its Monday.
        constraints: [type: not_null]
      - name: airing_count
        data_type: bigint
        description: All its airings.
        constraints: [type: not_null]
      - name: measured_count
        data_type: bigint
        description: Those that have a lift.
        constraints: [type: not_null]
      - name: cost
        data_type: double
        description: The sum of every known cost.
      - name: lift
        data_type: double
        description: The sessions that its measured airings caused.
      - name: lift_lower
        data_type: double
        description: The lower bound of `lift`, allowing for errors that airings share.
      - name: lift_upper
        data_type: double
        description: The upper bound of `lift`.
      - name: costed_share
        data_type: double
        description: >
          The share of its airings with both a cost and a lift. Only they count in `cost_per_lift`.
        constraints: [type: not_null]
      - name: cost_per_lift
        data_type: double
        description: Cost per incremental session. Empty when the lift may be zero.
      - name: cost_per_lift_lower
        data_type: double
        description: The lower bound of `cost_per_lift`.
      - name: cost_per_lift_upper
        data_type: double
        description: The upper bound of `cost_per_lift`.
      - name: target_cost_per_lift
        data_type: double
        description: The setting of that name, or else the brand's own `cost_per_lift`.
      - name: verdict
        data_type: varchar
        description: >
          `buy more` or `buy less` when the interval is wholly cheaper or dearer than the target,
          `hold` when it is within 1.5 times the target either way, or `not enough evidence`.
        constraints: [type: not_null]
