models:
  - name: fct_ad_group_impact
    description: >
      One row per individual or group ad, with the TV-Impact paper's measures.
    data_tests:
      - holds:
          name: ad_group_impact_is_ordered
          arguments:
            expression: >
              net_impact between net_impact_lower and net_impact_upper
              and cum_impact between net_impact - 1e-4 and pos_impact + 1e-4
              and upper_impact between 0 and pos_impact + 1e-4
      - holds:
          name: ad_group_impact_follows_status
          arguments:
            expression: "(status = 'ok') = coalesce(isfinite(net_impact), false)"
    columns:
      - name: ad_group_id
        data_type: varchar
        description: '{{ doc("ad_group_id") }}'
        constraints: [type: not_null]
        data_tests: [unique]
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: airing_count
        data_type: bigint
        description: The airings in the group. An individual ad has one.
        constraints: [type: not_null]
      - name: starts_at
        data_type: timestamptz
        description: When its first airing started.
        constraints: [type: not_null]
      - name: ends_at
        data_type: timestamptz
        description: When its last window ended.
        constraints: [type: not_null]
      - name: bin_s
        data_type: integer
        description: The length of the brand's bins.
      - name: status
        data_type: varchar
        description: '{{ doc("impact_status") }}'
        constraints: [type: not_null]
      - name: control_count
        data_type: bigint
        description: How many controls were chosen.
      - name: actual
        data_type: double
        description: Sessions in the window.
      - name: counterfactual
        data_type: double
        description: Sessions expected in the window with no ad.
      - name: net_impact
        data_type: double
        description: '{{ doc("net_impact") }}'
      - name: net_impact_lower
        data_type: double
        description: The lower bound of `net_impact`.
      - name: net_impact_upper
        data_type: double
        description: The upper bound of `net_impact`.
      - name: pos_impact
        data_type: double
        description: '{{ doc("pos_impact") }}'
      - name: cum_impact
        data_type: double
        description: '{{ doc("cum_impact") }}'
      - name: upper_impact
        data_type: double
        description: '{{ doc("upper_impact") }}'

  - name: fct_ad_group_bins
    description: >
      One row per bin of a measured ad group's window.
    data_tests:
      - unique_key:
          arguments: {columns: [brand, bin_starts_at]}
      - holds:
          name: counterfactual_is_within_its_bounds
          arguments:
            expression: counterfactual between counterfactual_lower and counterfactual_upper
    columns:
      - name: ad_group_id
        data_type: varchar
        description: '{{ doc("ad_group_id") }}'
        constraints: [type: not_null]
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: bin_starts_at
        data_type: timestamptz
        description: The start of the bin.
        constraints: [type: not_null]
      - name: actual
        data_type: double
        description: Sessions in the bin, outside the control channels.
        constraints: [type: not_null]
      - name: counterfactual
        data_type: double
        description: Sessions expected with no ad.
        constraints: [type: not_null]
      - name: counterfactual_lower
        data_type: double
        description: The lower bound of the counterfactual.
        constraints: [type: not_null]
      - name: counterfactual_upper
        data_type: double
        description: The upper bound of the counterfactual.
        constraints: [type: not_null]

  - name: fct_ad_group_controls
    description: >
      One row per control series chosen for an ad group.
    data_tests:
      - unique_key:
          arguments: {columns: [ad_group_id, control_rank]}
    columns:
      - name: ad_group_id
        data_type: varchar
        description: '{{ doc("ad_group_id") }}'
        constraints: [type: not_null]
        data_tests:
          - relationships:
              arguments: {to: ref('fct_ad_group_impact'), field: ad_group_id}
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: control_rank
        data_type: bigint
        description: "1 for the most correlated control."
        constraints: [type: not_null]
      - name: control_brand
        data_type: varchar
        description: The brand that the series belongs to.
        constraints: [type: not_null]
      - name: control_kind
        data_type: varchar
        description: "`baseline`, `live_traffic` or `control_channel`."
        constraints: [type: not_null]
      - name: control_series
        data_type: varchar
        description: The baseline, such as `median_30d`, or the channel, or `sessions`.
        constraints: [type: not_null]
      - name: correlation
        data_type: double
        description: Its correlation with the brand's sessions over the pre-period.
        constraints: [type: not_null]

  - name: fct_imaginary_ad_error
    description: >
      One row per brand: how the paper's method does on imaginary ads in ad-free time, where the
      true impact is zero.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
        data_tests: [unique]
      - name: imaginary_ad_count
        data_type: bigint
        description: The imaginary ads that could be measured.
        constraints: [type: not_null]
      - name: rmse
        data_type: double
        description: The counterfactual's root mean squared error, in sessions a bin.
        constraints: [type: not_null]
      - name: mae
        data_type: double
        description: The counterfactual's mean absolute error, in sessions a bin.
        constraints: [type: not_null]
      - name: phantom_net_impact
        data_type: double
        description: The mean `net_impact` of an ad that never aired.
        constraints: [type: not_null]
      - name: phantom_pos_impact
        data_type: double
        description: The mean `pos_impact` of an ad that never aired.
        constraints: [type: not_null]
      - name: phantom_cum_impact
        data_type: double
        description: The mean `cum_impact` of an ad that never aired.
        constraints: [type: not_null]
      - name: phantom_upper_impact
        data_type: double
        description: The mean `upper_impact` of an ad that never aired.
        constraints: [type: not_null]
      - name: interval_coverage
        data_type: double
        description: The share of them whose `net_impact` interval covers zero.
        constraints: [type: not_null]

  - name: fct_year_over_year
    description: >
      One row per brand and local month, beside the same month a year before. Much besides TV moves
      these figures.
    data_tests:
      - unique_key:
          arguments: {columns: [brand, month_starts_on]}
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: month_starts_on
        data_type: date
        description: The first day of the month.
        constraints: [type: not_null]
      - name: sessions
        data_type: double
        description: Sessions outside the control channels.
      - name: traffic_days
        data_type: double
        description: The days of traffic behind `sessions`, less any that is missing.
      - name: sessions_per_day
        data_type: double
        description: Sessions over `traffic_days`.
      - name: sessions_per_day_year_before
        data_type: double
        description: The same a year before.
      - name: sessions_change
        data_type: double
        description: The change in sessions a day. 0.1 is a rise of 10%.
      - name: airing_count
        data_type: bigint
        description: Airings in the month.
        constraints: [type: not_null]
      - name: cost_per_airing
        data_type: double
        description: The mean cost of the airings that have one.
      - name: cost_per_airing_year_before
        data_type: double
        description: The same a year before.
      - name: cost_per_airing_change
        data_type: double
        description: The change in cost per airing.

unit_tests:
  - name: a_month_meets_the_same_month_a_year_before_as_a_daily_rate
    model: fct_year_over_year
    given:
      - input: ref('int_traffic')
        format: csv
        rows: |
          brand,bin_s,local_on,sessions
          a,86400,2025-03-01,100
          a,86400,2025-03-31,100
          a,86400,2025-04-01,999
          a,86400,2026-03-01,150
          a,86400,2026-03-02,
      - input: ref('dim_airings')
        format: csv
        rows: |
          brand,aired_on,counted_cost
          a,2025-03-05,200
          a,2026-03-05,100
          a,2026-03-06,
    expect:
      rows:
        - {month_starts_on: 2025-03-01, sessions_change: null, cost_per_airing_change: null}
        - {month_starts_on: 2025-04-01, sessions_change: null, cost_per_airing_change: null}
        - {month_starts_on: 2026-03-01, sessions_change: 0.5, cost_per_airing_change: -0.5}
