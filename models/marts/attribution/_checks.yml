models:
  - name: fct_attribution_checks
    description: >
      One row per brand, channel and daily series, with the paper's two checks. A channel that
      tracks the phone should have a high TV share, and the weekly cycle should stay in the
      background unless the schedule has one.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: channel
        data_type: varchar
        description: The channel.
        constraints: [type: not_null]
      - name: series
        data_type: varchar
        description: >
          `all` its responses, or the `tv` or `background` part.
        constraints: [type: not_null]
      - name: day_count
        data_type: bigint
        description: The days on which the brand had any response.
        constraints: [type: not_null]
      - name: responses
        data_type: double
        description: The series' total.
        constraints: [type: not_null]
      - name: phone_correlation
        data_type: double
        description: >
          Its correlation with daily responses in channels named like `phone` or `call`. It needs 7
          days.
      - name: weekly_autocorrelation
        data_type: double
        description: Its correlation with itself a week before. It needs 14 days.
      - name: weekly_variance_share
        data_type: double
        description: >
          The share of its variance that repeats every seven days, less what chance gives, so it can
          be negative. It needs 14 days.

  - name: fct_response_lag_curve
    description: >
      One row per brand, form and minute after an airing starts, with the share of TV's responses
      that come then.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: is_long_form
        data_type: boolean
        description: Whether the curve is for airings of five minutes or more.
        constraints: [type: not_null]
      - name: lag_s
        data_type: integer
        description: The start of the minute.
        constraints: [type: not_null]
      - name: fitted_share
        data_type: double
        description: The share in this minute, as fitted to all responses.
        constraints: [type: not_null]
      - name: cumulative_share
        data_type: double
        description: The share by the end of this minute.
        constraints: [type: not_null]
      - name: lone_spot_responses
        data_type: bigint
        description: The keyed responses to lone spots in this minute.
        constraints: [type: not_null]
      - name: lone_spot_share
        data_type: double
        description: >
          Their share: the paper's curve. Empty with no lone spots.

  - name: fct_pair_model_scores
    description: >
      One row per brand with keyed responses: how the paper's logistic regression does on held-out
      customers.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: status
        data_type: varchar
        description: >
          `ok`, `too_few_keyed_responses`, or `no_rival_airings` when no response has a wrong
          candidate.
        constraints: [type: not_null]
      - name: training_responses
        data_type: bigint
        description: The responses that it learnt from.
        constraints: [type: not_null]
      - name: held_out_responses
        data_type: bigint
        description: The responses that it is scored on.
        constraints: [type: not_null]
      - name: held_out_pairs
        data_type: bigint
        description: Their candidate pairs.
        constraints: [type: not_null]
      - name: accuracy
        data_type: double
        description: >
          The share of responses whose most probable airing is the one that their key names.
      - name: latest_airing_accuracy
        data_type: double
        description: The same share for a rule that picks the latest airing.
      - name: log_loss
        data_type: double
        description: The mean log loss of a pair.
      - name: base_rate_log_loss
        data_type: double
        description: The same for a model with no features.
      - name: calibration_error
        data_type: double
        description: >
          The mean gap between probability and observed share, over ten bins weighted by their
          pairs.

  - name: fct_pair_model_coefficients
    description: >
      One row per brand and term of the paper's logistic regression. A feature that never varies is
      left out.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: feature
        data_type: varchar
        description: The term. The market terms compare a local airing with a national one.
        constraints: [type: not_null]
      - name: coefficient
        data_type: double
        description: The change in log odds for one unit.
        constraints: [type: not_null]
      - name: standardised_coefficient
        data_type: double
        description: The change in log odds for one standard deviation.

  - name: fct_pair_model_calibration
    description: One row per brand and tenth of probability that holds any held-out pair.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: probability_from
        data_type: double
        description: The bin's lower end.
        constraints: [type: not_null]
      - name: pair_count
        data_type: bigint
        description: Its pairs.
        constraints: [type: not_null]
      - name: mean_probability
        data_type: double
        description: Their mean probability.
        constraints: [type: not_null]
      - name: observed_share
        data_type: double
        description: The share of them that were right.
        constraints: [type: not_null]
