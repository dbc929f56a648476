models:
  - name: fct_airing_responses
    description: One row per airing, with the responses and revenue credited to it.
    columns:
      - name: airing_id
        data_type: varchar
        description: '{{ doc("airing_id") }}'
        constraints: [type: not_null]
      - name: spot_id
        data_type: varchar
        description: '{{ doc("spot_id") }}'
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: aired_at
        data_type: timestamptz
        description: '{{ doc("aired_at") }}'
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: market
        data_type: varchar
        description: The local market. Empty for a national airing.
      - name: daypart
        data_type: varchar
        description: The local daypart.
        constraints: [type: not_null]
      - name: creative
        data_type: varchar
        description: The commercial that aired.
      - name: cost
        data_type: double
        description: '{{ doc("cost") }}'
      - name: status
        data_type: varchar
        description: >
          `ok`; `partly_covered` when it aired just before the responses begin or in an outage; or,
          with no estimate, `no_responses` when they do not cover it and `times_too_coarse`.
        constraints: [type: not_null]
      - name: tv_responses
        data_type: double
        description: The responses caused, as a sum of partial credit.
      - name: tv_responses_lower
        data_type: double
        description: The lower end of its interval.
      - name: tv_responses_upper
        data_type: double
        description: The upper end of its interval.
      - name: tv_responses_sd
        data_type: double
        description: >
          The standard deviation of the doubt about that past count. It leaves out the luck of a
          future airing.
      - name: keyed_responses
        data_type: double
        description: The part of `tv_responses` that came with a tracking key.
      - name: tv_revenue
        data_type: double
        description: The revenue of those responses. Empty when no response has any.
      - name: tv_revenue_lower
        data_type: double
        description: The lower end of its interval.
      - name: tv_revenue_upper
        data_type: double
        description: The upper end of its interval.
      - name: cost_per_response
        data_type: double
        description: Cost over `tv_responses`. Empty when it caused none.
      - name: return_on_spend
        data_type: double
        description: >
          `tv_revenue` over cost.

  - name: fct_attribution_summary
    description: >
      One row per brand, dimension and value, with the responses and revenue that TV caused and what
      they cost.
    data_tests:
      - holds:
          name: attribution_intervals_are_ordered
          arguments:
            expression: >
              tv_responses between tv_responses_lower and tv_responses_upper and (status != 'ok' or
              coalesce(isfinite(tv_responses_upper), false))
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: dimension
        data_type: varchar
        description: >
          `total`, `station`, `daypart` or `creative`.
        constraints: [type: not_null]
      - name: value
        data_type: varchar
        description: The station, daypart or creative; `(unknown)` where the log has none.
        constraints: [type: not_null]
      - name: status
        data_type: varchar
        description: >
          `ok` if any of its airings is, or else their status.
        constraints: [type: not_null]
      - name: airing_count
        data_type: bigint
        description: Its airings.
        constraints: [type: not_null]
      - name: costed_airing_count
        data_type: bigint
        description: >
          Those that the responses cover and whose cost is known. Only they enter the cost and the
          ratios.
        constraints: [type: not_null]
      - name: cost
        data_type: double
        description: What those airings cost.
      - name: tv_responses
        data_type: double
        description: The responses caused, as a sum of partial credit.
      - name: tv_responses_lower
        data_type: double
        description: The lower end of its interval.
      - name: tv_responses_upper
        data_type: double
        description: The upper end of its interval.
      - name: tv_responses_sd
        data_type: double
        description: >
          The standard deviation of the doubt about that past count. It leaves out the luck of a
          future airing.
      - name: keyed_responses
        data_type: double
        description: The part of `tv_responses` that came with a tracking key.
      - name: tv_share
        data_type: double
        description: >
          `tv_responses` as a share of all the brand's responses.
      - name: tv_revenue
        data_type: double
        description: The revenue of those responses. Empty when no response has any.
      - name: tv_revenue_lower
        data_type: double
        description: The lower end of its interval.
      - name: tv_revenue_upper
        data_type: double
        description: The upper end of its interval.
      - name: cost_per_response
        data_type: double
        description: >
          Cost for each response caused. It, or its upper end, is empty when there may be none.
      - name: cost_per_response_lower
        data_type: double
        description: The lower end of its interval.
      - name: cost_per_response_upper
        data_type: double
        description: The upper end of its interval.
      - name: return_on_spend
        data_type: double
        description: Revenue caused for each unit of cost.
      - name: return_on_spend_lower
        data_type: double
        description: The lower end of its interval.
      - name: return_on_spend_upper
        data_type: double
        description: The upper end of its interval.
