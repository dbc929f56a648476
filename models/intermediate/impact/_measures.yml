models:
  - name: int_impact_bins
    description: One row per bin of a real or imaginary ad's window, with its part of each measure.
  - name: int_window_impact
    description: One row per real or imaginary ad's window, with its four measures.
  - name: int_forest_examples
    description: >
      One row per measured airing, with what the forest may learn from. The measures are its
      group's, so they are its own only where `is_individual`.
  - name: int_split_weights
    description: One row per airing, with its weight in its group for each measure.
  - name: int_airing_impact
    description: One row per airing, with its share of its group's measures. Empty without sessions.

unit_tests:
  - name: each_measure_takes_its_own_bins
    description: The running sum is -2, 4, 5, 2, 5, so it first peaks in the third bin.
    model: int_impact_bins
    given:
      - input: ref('window_fits')
        format: sql
        rows: |
          select 'a' as window_id, list({
            'bin_start_s': bin, 'actual': [8, 16, 11, 7, 13][bin]::double, 'counterfactual': 10.0,
            'counterfactual_lower': 7.0, 'counterfactual_upper': 13.0
          }) as bins
          from range(1, 6) as bins (bin)
    expect:
      format: csv
      rows: |
        bin_start_s,net_impact,pos_impact,cum_impact,upper_impact
        1,-2,0,-2,0
        2,6,6,6,6
        3,1,1,1,0
        4,-3,0,0,0
        5,3,3,0,0

  - name: weights_come_from_the_first_method_that_serves_the_whole_group
    model: int_split_weights
    given:
      - input: ref('int_airing_windows')
        format: sql
        rows: |
          select airing_id, left(airing_id, 1) as ad_group_id
          from unnest(['a1', 'b1', 'b2', 'c1', 'c2', 'd1', 'd2', 'e1', 'e2']) as ids (airing_id)
      - input: ref('dim_airings')
        format: sql
        rows: |
          select
            unnest(['a1', 'b1', 'b2', 'c1', 'c2', 'd1', 'd2', 'e1', 'e2']) as airing_id,
            unnest([5, 5, 5, 5, 5, 20, 30, 5, 0]) as counted_cost
      - input: ref('int_airing_audience')
        rows:
          - {airing_id: c1, audience: 700}
          - {airing_id: c2, audience: 300}
          - {airing_id: d1, audience: 700}
      - input: ref('forest_predictions')
        rows: [{airing_id: b1, net_impact: 40}, {airing_id: b2, net_impact: -3}]
    expect:
      format: csv
      rows: |
        airing_id,split_method,net_impact_weight
        a1,individual,1
        b1,forest,40
        b2,forest,0.01
        c1,audience,700
        c2,audience,300
        d1,cost,20
        d2,cost,30
        e1,equal,1
        e2,equal,1

  - name: a_group_is_split_area_by_area
    description: The paper's example. Areas of 30, 50 and 45 with predictions of 40 and 60.
    model: int_airing_impact
    given:
      - input: ref('int_airing_windows')
        rows:
          - {airing_id: a, ad_group_id: g, starts_s: 0, ends_s: 20}
          - {airing_id: b, ad_group_id: g, starts_s: 10, ends_s: 30}
      - input: ref('fct_ad_group_impact')
        rows: [{ad_group_id: g, bin_s: 10, status: ok}]
      - input: ref('int_split_weights')
        rows: [{airing_id: a, net_impact_weight: 40}, {airing_id: b, net_impact_weight: 60}]
      - input: ref('int_impact_bins')
        rows:
          - {window_id: g, bin_start_s: 0, net_impact: 30}
          - {window_id: g, bin_start_s: 10, net_impact: 50}
          - {window_id: g, bin_start_s: 20, net_impact: 45}
    expect:
      rows: [{airing_id: a, net_impact: 50}, {airing_id: b, net_impact: 75}]
