models:
  - name: fct_buy_list
    description: One row per brand and station that it has bought or is matched with.
    data_tests:
      - unique_key:
          arguments:
            columns: [brand, station]
      - holds:
          name: expected_costs_are_ordered
          arguments:
            expression: >
              expected_cost_per_response between expected_cost_per_response_lower and
              expected_cost_per_response_upper
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: buy_rank
        data_type: bigint
        description: >
          The reading order: by recommendation, then expected cost, then match.
        constraints: [type: not_null]
      - name: recommendation
        data_type: varchar
        description: >
          Bought: `buy more` or `buy less` if the whole interval is below or above the brand's cost
          per response, else `hold`; `not enough evidence` with no estimate. Untried: `test` or
          `skip`.
        constraints: [type: not_null]
      - name: status
        data_type: varchar
        description: >
          `ok`, or why there is no expected cost: `untried`, `not_measured`, `no_cost` or
          `too_few_responses`.
        constraints: [type: not_null]
      - name: evidence
        data_type: varchar
        description: >
          What the row rests on: any of `orders`, `lift` and `match`, joined by `+`, or `none`.
        constraints: [type: not_null]
      - name: is_bought
        data_type: boolean
        description: Whether the brand has aired on the station.
        constraints: [type: not_null]
      - name: response_type
        data_type: varchar
        description: >
          What a response is: an `order`, or a `session` for a brand whose orders are not measured.
      - name: expected_cost_per_response
        data_type: double
        description: What a response is expected to cost if the station is bought again as before.
      - name: expected_cost_per_response_lower
        data_type: double
        description: The lower end of its interval.
      - name: expected_cost_per_response_upper
        data_type: double
        description: The upper end of its interval.
      - name: brand_cost_per_response
        data_type: double
        description: The brand's cost per response so far, over all stations.
      - name: airing_count
        data_type: bigint
        description: The brand's airings on the station.
        constraints: [type: not_null]
      - name: cost
        data_type: double
        description: '{{ doc("cost") }}'
      - name: orders
        data_type: double
        description: The responses attributed to those airings whose cost is known.
      - name: lift
        data_type: double
        description: The sessions caused by those airings whose cost is known.
      - name: match_score
        data_type: double
        description: '{{ doc("match_score") }}'
      - name: match_score_lower
        data_type: double
        description: '{{ doc("match_score_lower") }}'
      - name: match_score_upper
        data_type: double
        description: '{{ doc("match_score_upper") }}'
      - name: match_rank
        data_type: bigint
        description: The station's place in `fct_station_match`.
