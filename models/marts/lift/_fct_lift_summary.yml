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
          For this the interval is widened by the luck of the airings that were bought.
        constraints: [type: not_null]

unit_tests:
  - name: verdicts_compare_the_interval_with_the_target
    model: fct_lift_summary
    given:
      - input: ref('settings')
        rows: [target_cost_per_lift: 2]
      - input: ref('int_lift_totals')
        format: csv
        rows: |
          brand,dimension,value,airing_count,costed_count,costed_cost,costed_lift,costed_lower,costed_upper,repeat_lower,repeat_upper
          a,total,total,4,4,100,50,40,60,38,62
          a,station,cheap,4,2,100,80,60,100,55,105
          a,station,lucky,4,4,100,80,60,100,45,120
          a,station,dead,4,4,100,1,0,10,0,11
          a,station,unsure,4,4,100,50,0,120,0,125
          a,station,unpriced,4,0,,,0,0,0,0
    expect:
      format: csv
      rows: |
        value,costed_share,cost_per_lift,cost_per_lift_upper,verdict
        total,1,2,2.5,hold
        cheap,0.5,1.25,1.6666666666666667,buy more
        lucky,1,1.25,1.6666666666666667,not enough evidence
        dead,1,,,buy less
        unsure,1,,,not enough evidence
        unpriced,0,,,not enough evidence
