models:
  - name: int_customers
    description: >
      One row per customer id and the brand that lists it. `customer_row` is the person, and the
      key to their demographics.
  - name: int_customer_demographics
    description: >
      One row per row of `customers`, enriched from `areas`, with each demographic as a z-score
      against the reference: as the columns `z_0`, `z_1`, ... and as the list `z`. Missing is null.
    config:
      materialized: view
  - name: int_response_links
    description: >
      One row per response, with its customer and the station, program and daypart that its
      tracking key names. Each is null when unknown.
  - name: int_cell_members
    description: >
      One row per customer and station that they are linked to, or one with no station. A `cell`
      holds the customers who share their brands and their link. `is_first` marks each customer
      once; `is_early` marks links from the first half of the brand's airings.
  - name: int_station_sums
    description: >
      One row per station, with the sum and count of its linked customers' known z-scores as lists
      by position. Small stations are included, so this is never published.
    config:
      materialized: view
  - name: int_brand_midpoints
    description: One row per brand that has aired, with the start of the second half of its airings.
    config:
      materialized: ephemeral
  - name: int_buy_evidence
    description: >
      One row per brand and station that it has bought or is matched with: the match, and the lift
      and attributed orders beside what they cost.
  - name: int_keyed_airtime
    description: >
      One row per brand and station, with the impressions, cost or number of its keyed airings.

unit_tests:
  - name: a_key_names_a_station_only_when_no_other_could_have_caused_the_response
    model: int_response_links
    given:
      - input: ref('settings')
        rows: [{max_response_lag_s: 3600}]
      - input: ref('int_customers')
        rows: []
      - input: ref('dim_airings')
        format: csv
        rows: |
          brand,tracking_key,station,program,aired_at
          A,own,ONE,News,2026-01-01 10:00:00+00
          A,own,ONE,Film,2026-01-01 20:00:00+00
          A,moved,ONE,News,2026-01-01 10:00:00+00
          A,moved,TWO,Quiz,2026-01-01 10:30:00+00
      - input: ref('stg_responses')
        format: csv
        rows: |
          response_uid,brand,tracking_key,responded_at
          prompt,A,own,2026-01-01 20:10:00+00
          late,A,own,2026-01-05 00:00:00+00
          other_brand,B,own,2026-01-01 20:10:00+00
          before_the_move,A,moved,2026-01-01 10:29:59+00
          both_in_window,A,moved,2026-01-01 11:00:00+00
          one_in_window,A,moved,2026-01-01 11:00:01+00
          none_in_window,A,moved,2026-01-01 11:30:01+00
    expect:
      format: csv
      rows: |
        response_uid,station,program
        prompt,ONE,Film
        late,ONE,
        other_brand,,
        before_the_move,ONE,News
        both_in_window,,
        one_in_window,TWO,Quiz
        none_in_window,,

  - name: lift_that_fails_its_placebo_check_is_no_evidence
    model: int_buy_evidence
    given:
      - input: ref('dim_airings')
        rows:
          - {airing_id: a, brand: x, station: One, counted_cost: 10}
          - {airing_id: b, brand: y, station: One, counted_cost: 10}
      - input: ref('fct_airing_lift')
        rows: [{airing_id: a, brand: x, lift: 5}, {airing_id: b, brand: y, lift: 5}]
      - input: ref('fct_lift_check')
        rows: [{brand: x, placebo_verdict: review}, {brand: y, placebo_verdict: fail}]
      - {input: ref('fct_station_match'), rows: []}
      - {input: ref('fct_lift_summary'), rows: []}
      - {input: ref('fct_attribution_summary'), rows: []}
      - {input: ref('fct_airing_responses'), rows: []}
    expect:
      rows:
        - {brand: x, lift: 5, is_measured: true}
        - {brand: y, lift: null, is_measured: false}
