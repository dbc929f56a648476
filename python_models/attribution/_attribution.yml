models:
  - name: response_fits
    description: >
      The mixture of airings, background and unknown sources. By `kind`, a row is a `response` with
      its credits, an `airing` or a `group` of airings with its totals, or a minute of `lag`.
  - name: pair_models
    description: >
      One row per brand with keyed pairs: the paper's logistic regression and its held-out scores.
