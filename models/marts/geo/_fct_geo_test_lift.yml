models:
  - name: fct_geo_test_lift
    description: >
      One row per brand and geo test, with the extra outcomes in its treated markets.
    data_tests:
      - holds:
          name: geo_test_lift_follows_status
          arguments:
            expression: >
              (status in ('ok', 'in_progress', 'missing_days', 'shared_markets'))
              = coalesce(isfinite(lift) and lift between lift_lower and lift_upper, false)
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: test
        data_type: varchar
        description: The test's name.
        constraints: [type: not_null]
      - name: status
        data_type: varchar
        description: >
          `ok`; `in_progress` or `missing_days`, where the figures cover only `measured_days`;
          `shared_markets`, where a test with no cost treats some of its markets or controls; or
          why the figures are empty: `not_started`, `no_outcomes`, `no_treated_markets`,
          `unknown_market`, `overlapping_test`, `no_pre_period`, `short_pre_period`, `no_baseline`
          or `no_controls`.
        constraints: [type: not_null]
      - name: starts_on
        data_type: date
        description: The first day on which any market was treated.
      - name: ends_on
        data_type: date
        description: The last such day.
      - name: outcome_source
        data_type: varchar
        description: >
          `market_outcomes`, or `responses` when those were counted.
      - name: control_method
        data_type: varchar
        description: >
          `named`, `demographics` or `weighted_mix`.
      - name: treated_count
        data_type: bigint
        description: The markets that were treated.
        constraints: [type: not_null]
      - name: control_count
        data_type: bigint
        description: The markets that they were compared with.
      - name: pre_days
        data_type: bigint
        description: The days before the test that the comparison was fitted on.
      - name: measured_days
        data_type: bigint
        description: The test's days that have data.
      - name: actual
        data_type: double
        description: The treated markets' outcomes on those days.
      - name: counterfactual
        data_type: double
        description: What they would have been without the test.
      - name: lift
        data_type: double
        description: Actual less counterfactual.
      - name: lift_lower
        data_type: double
        description: The lower end of the lift's interval.
      - name: lift_upper
        data_type: double
        description: The upper end of the lift's interval.
      - name: lift_ratio
        data_type: double
        description: Actual over counterfactual, so 1 is no effect and 1.2 is a fifth more.
      - name: verdict
        data_type: varchar
        description: >
          `increase` or `decrease` if the interval excludes zero, or else `inconclusive`.
      - name: cost
        data_type: double
        description: >
          The sum of the treated markets' costs. It is empty if several have one and others do
          not.
      - name: measured_cost
        data_type: double
        description: The cost, times the share of the test's days that were measured.
      - name: cost_per_lift
        data_type: double
        description: Measured cost over lift, when the lift is positive.
      - name: return_on_spend
        data_type: double
        description: >
          Lift over measured cost. Counted responses are first valued at their mean revenue in the
          treated markets during the test.
      - name: return_on_spend_lower
        data_type: double
        description: The same, at the lower end of the lift's interval.
      - name: return_on_spend_upper
        data_type: double
        description: The same, at the upper end of the lift's interval.
      - name: responses_without_market
        data_type: bigint
        description: >
          Counted responses on the measured days that were left out for having no market.
      - name: responses
        data_type: bigint
        description: >
          The responses in the treated markets on the measured days, if `responses` spans them
          all.
      - name: tv_responses
        data_type: double
        description: Those that attribution credits to any TV airing, national ones included.
