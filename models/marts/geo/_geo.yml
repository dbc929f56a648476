models:
  - name: fct_geo_test_markets
    description: >
      One row per market that a test lists, uses as a control, or had to leave out.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: test
        data_type: varchar
        description: The test's name.
        constraints: [type: not_null]
      - name: market
        data_type: varchar
        description: The market.
        constraints: [type: not_null]
      - name: role
        data_type: varchar
        description: >
          `treated` or `control`.
        constraints: [type: not_null]
      - name: status
        data_type: varchar
        description: >
          `ok`, or why it cannot be used: `unknown_market` (it has no outcomes), `in_other_test`,
          `missing_days` or `no_baseline`.
        constraints: [type: not_null]
      - name: starts_on
        data_type: date
        description: Its first day, if `geo_tests` lists it.
      - name: ends_on
        data_type: date
        description: Its last day, if `geo_tests` lists it.
      - name: cost
        data_type: double
        description: Its cost, as listed.
      - name: weight
        data_type: double
        description: >
          A control's share of the counterfactual. A test's weights sum to one, and some may be
          negative.
      - name: filled_days
        data_type: bigint
        description: Its missing days that were filled in from the rest of its group.

  - name: fct_geo_test_days
    description: >
      One row per test and day that was fitted on or measured. An index is a multiple of the
      series' own mean over the last 21 days of the pre-period.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: test
        data_type: varchar
        description: The test's name.
        constraints: [type: not_null]
      - name: date
        data_type: date
        description: The local day.
        constraints: [type: not_null]
      - name: period
        data_type: varchar
        description: >
          `pre` or `test`.
        constraints: [type: not_null]
      - name: actual
        data_type: double
        description: The treated markets' outcomes.
        constraints: [type: not_null]
      - name: counterfactual
        data_type: double
        description: What the controls imply that they would have been without the test.
        constraints: [type: not_null]
      - name: lift
        data_type: double
        description: Actual less counterfactual, on test days.
      - name: cumulative_lift
        data_type: double
        description: The lift up to and including this day.
      - name: treated_index
        data_type: double
        description: The index of the treated markets.
      - name: counterfactual_index
        data_type: double
        description: The counterfactual, over the treated markets' baseline.
      - name: control_index
        data_type: double
        description: The index of the controls' total.
      - name: untreated_index
        data_type: double
        description: The index of all untreated markets, which shows the season.
      - name: treated_index_7d
        data_type: double
        description: The mean of `treated_index` over the seven days to this one.
      - name: control_index_7d
        data_type: double
        description: The same for `control_index`.
      - name: untreated_index_7d
        data_type: double
        description: The same for `untreated_index`.
      - name: responses
        data_type: bigint
        description: >
          The responses in the treated markets. It is empty outside the span of the brand's
          responses.
      - name: tv_responses
        data_type: double
        description: Those that attribution credits to any TV airing.

  - name: fct_market_matches
    description: >
      One row per market and each of its ten closest, or `geo_control_count` if that is more.
    columns:
      - name: brand
        data_type: varchar
        description: >
          The brand whose outcomes were compared. It is empty for a match by demographics.
      - name: market
        data_type: varchar
        description: The market.
        constraints: [type: not_null]
      - name: match_rank
        data_type: bigint
        description: The match's place, from 1 for the closest.
        constraints: [type: not_null]
      - name: matched_market
        data_type: varchar
        description: The market that is like it.
        constraints: [type: not_null]
      - name: basis
        data_type: varchar
        description: >
          `demographics`, or `outcomes` when there are none.
        constraints: [type: not_null]
      - name: distance
        data_type: double
        description: >
          The mean absolute difference of standardised demographics, or of daily outcomes as
          multiples of each market's mean.
        constraints: [type: not_null]
