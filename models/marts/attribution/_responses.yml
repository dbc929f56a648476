models:
  - name: fct_response_attribution
    description: >
      One row per response, with its most probable cause and the probability that TV caused it.
    data_tests:
      - holds:
          name: response_cause_is_coherent
          arguments:
            expression: >
              tv_probability between 0 and 1 and (source_type = 'spot') = (airing_id is not null)
              and abs(tv_probability + background_probability + unknown_source_probability - 1) <
              1e-6
      - unique_key:
          arguments: {columns: [response_uid]}
    columns:
      - name: response_uid
        data_type: varchar
        description: >
          Afterspot's id for the response: unique, and the same in every run.
        constraints: [type: not_null]
      - name: response_id
        data_type: varchar
        description: The input's own label, which may repeat, or `response_uid` where it has none.
        constraints: [type: not_null]
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: responded_at
        data_type: timestamptz
        description: When it came in.
        constraints: [type: not_null]
      - name: responded_on
        data_type: date
        description: The local date.
        constraints: [type: not_null]
      - name: channel
        data_type: varchar
        description: How the response came in.
      - name: market
        data_type: varchar
        description: The market that it came from. Empty when unknown.
      - name: revenue
        data_type: double
        description: Its revenue.
      - name: status
        data_type: varchar
        description: >
          `ok`; `no_airings` when the log has none for its brand; or `times_too_coarse`, with no
          estimate, when its channel is logged by the hour or day.
        constraints: [type: not_null]
      - name: source_type
        data_type: varchar
        description: >
          The most probable single cause: `spot`, `background` or `unknown_source`. To count TV's
          responses, sum `tv_probability` instead.
      - name: airing_id
        data_type: varchar
        description: The airing that most probably caused it. Empty unless `source_type` is `spot`.
      - name: spot_id
        data_type: varchar
        description: The log's own label for that airing.
      - name: station
        data_type: varchar
        description: That airing's station.
      - name: unknown_source_id
        data_type: varchar
        description: The unknown source that has a share in it, if any.
      - name: tv_probability
        data_type: double
        description: The probability that some logged airing caused it.
      - name: background_probability
        data_type: double
        description: The probability that it would have come anyway.
      - name: unknown_source_probability
        data_type: double
        description: The probability that an unknown source caused it.
      - name: cause_probability
        data_type: double
        description: The probability of the one cause that this row names.
      - name: key_status
        data_type: varchar
        description: >
          `none`; `on_air` when an airing of its key was open; `off_air` when none was; `unknown`
          when no airing of the brand shows the key; `leaked` when the key is used too freely off
          the air to prove anything.
        constraints: [type: not_null]
      - name: market_status
        data_type: varchar
        description: >
          `none`, `known`, or `unknown` when neither `spots` nor `markets` names its market.
        constraints: [type: not_null]
      - name: customer_status
        data_type: varchar
        description: >
          `none`, `known`, or `unknown` when `customers` lacks its customer.
        constraints: [type: not_null]

  - name: fct_response_credits
    description: One row per response and possible cause. A response's credits sum to one.
    columns:
      - name: response_uid
        data_type: varchar
        description: >
          Afterspot's id for the response: unique, and the same in every run.
        constraints: [type: not_null]
      - name: response_id
        data_type: varchar
        description: The input's own label, which may repeat, or `response_uid` where it has none.
        constraints: [type: not_null]
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: source_type
        data_type: varchar
        description: >
          `spot`, `background` or `unknown_source`. For a brand with over five million candidate
          pairs, `other_spots` pools the airings with under 0.02 each.
        constraints: [type: not_null]
      - name: airing_id
        data_type: varchar
        description: The airing. Empty unless `source_type` is `spot`.
      - name: credit
        data_type: double
        description: The probability that this was the cause.
        constraints: [type: not_null]

  - name: fct_daily_responses
    description: >
      One row per brand, local day, market and channel with any response, divided among the causes.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: responded_on
        data_type: date
        description: The local date.
        constraints: [type: not_null]
      - name: market
        data_type: varchar
        description: The market that it came from. Empty when unknown.
      - name: channel
        data_type: varchar
        description: How the response came in.
      - name: responses
        data_type: bigint
        description: All responses.
        constraints: [type: not_null]
      - name: tv_responses
        data_type: double
        description: Those credited to logged airings.
      - name: background_responses
        data_type: double
        description: Those that would have come anyway.
      - name: unknown_source_responses
        data_type: double
        description: Those credited to unknown sources.
      - name: revenue
        data_type: double
        description: All revenue.
      - name: tv_revenue
        data_type: double
        description: The revenue credited to logged airings.
