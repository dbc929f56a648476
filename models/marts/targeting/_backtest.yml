models:
  - name: fct_match_backtest
    description: >
      One row per matched brand and station on which its orders are known: those orders beside
      scores that were computed without them.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: design
        data_type: varchar
        description: >
          What describes the station: `other_audiences` (other brands' buyers and supplied
          profiles), or `earlier_buyers` (also the brand's own from the first half of its airings;
          only the second half is then tested).
      - name: status
        data_type: varchar
        description: >
          `ok`; `no_held_out_profile`; or `scores_hidden`, if they differ from the full scores by
          fewer than five customers. Hidden scores are still ranked and tested.
        constraints: [type: not_null]
      - name: disparity
        data_type: double
        description: The held-out disparity.
      - name: disparity_rank
        data_type: bigint
        description: Its rank. 1 is closest.
      - name: match_score
        data_type: double
        description: The held-out match score.
      - name: match_rank
        data_type: bigint
        description: Its rank. 1 is best.
      - name: sample_size
        data_type: bigint
        description: The linked buyers in the held-out profile.
      - name: order_source
        data_type: varchar
        description: >
          `keyed`, or `attributed` for a brand with no keyed orders.
        constraints: [type: not_null]
      - name: airing_count
        data_type: bigint
        description: The airings tested.
        constraints: [type: not_null]
      - name: cost
        data_type: double
        description: What they cost.
      - name: orders
        data_type: double
        description: The orders that they brought.
        constraints: [type: not_null]
      - name: orders_per_spot
        data_type: double
        description: Orders per airing.
        constraints: [type: not_null]
      - name: revenue_per_spot
        data_type: double
        description: Revenue per airing.
      - name: orders_per_cost
        data_type: double
        description: Orders per unit of cost, which depends less on the station's size.
  - name: fct_match_thresholds
    description: >
      The paper's threshold table. One row per brand, score, outcome and cut between the closer
      stations and the rest.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: score
        data_type: varchar
        description: >
          `disparity` or `match_score`, held out.
        constraints: [type: not_null]
      - name: outcome
        data_type: varchar
        description: >
          `orders_per_spot`, `revenue_per_spot` or `orders_per_cost`.
        constraints: [type: not_null]
      - name: threshold
        data_type: double
        description: The score of the last station inside the cut, unless it is hidden.
      - name: closer_count
        data_type: bigint
        description: The stations inside the cut.
        constraints: [type: not_null]
      - name: other_count
        data_type: bigint
        description: The stations outside it.
        constraints: [type: not_null]
      - name: closer_mean
        data_type: double
        description: The mean outcome inside.
        constraints: [type: not_null]
      - name: other_mean
        data_type: double
        description: The mean outcome outside.
        constraints: [type: not_null]
      - name: ratio
        data_type: double
        description: The first mean over the second.
      - name: p_value
        data_type: double
        description: >
          The two-sided rank-sum test's, for this cut alone. The smallest of many is not evidence.
      - name: spend_share
        data_type: double
        description: The share of spend inside the cut.
