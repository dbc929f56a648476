models:
  - name: int_response_windows
    description: >
      One row per airing, numbered by brand and time, with the window in which it can be answered
      and whether it is a lone spot.
  - name: int_response_candidates
    description: >
      One row per response, with the first and last number of its candidate airings, and what its
      tracking key says. A run of numbers stands for the pairs, which may be a hundred times as many.
  - name: int_lone_spot_lags
    description: One row per keyed response to a lone spot, with its lag.
    config:
      materialized: ephemeral
  - name: int_keyed_pairs
    description: >
      One row per candidate airing of a keyed response whose key names exactly one of them, up to
      200,000 for each brand. `is_cause` is the label.
    config:
      materialized: ephemeral
  - name: int_pair_features
    description: One row per keyed pair, with the paper's features. None of them sees its key.
