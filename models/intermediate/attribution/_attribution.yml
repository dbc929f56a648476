models:
  - name: int_response_windows
    description: >
      One row per airing, numbered by brand and time, with the window in which it can be answered
      and whether it is a lone spot.
  - name: int_response_grains
    description: One row per brand, channel and file of responses, with the precision of its times.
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
      200,000 for each brand, or fewer with many demographics. `is_cause` is the label.
    config:
      materialized: ephemeral
  - name: int_pair_features
    description: One row per keyed pair, with the paper's features. None of them sees its key.

unit_tests:
  - name: a_lone_spot_shares_no_moment_with_its_key_and_long_form_runs_from_its_end
    model: int_response_windows
    given:
      - input: ref('settings')
        rows:
          - {min_response_lag_s: 0, max_response_lag_s: 600}
      - input: ref('int_airing_audience')
        rows: []
      - input: ref('dim_airings')
        format: csv
        rows: |
          airing_id,brand,aired_at,duration_s,tracking_key
          a,x,1970-01-01 00:00:00+00,30,k
          b,x,1970-01-01 00:10:00+00,1800,k
          c,x,1970-01-01 00:20:00+00,30,other
          d,x,1970-01-01 00:49:59+00,30,K
    expect:
      rows:
        - {airing_id: a, closes_s: 600, is_lone: true}
        - {airing_id: b, closes_s: 3000, is_lone: false}
        - {airing_id: c, closes_s: 1800, is_lone: true}
        - {airing_id: d, closes_s: 3599, is_lone: false}

  - name: a_window_includes_its_opening_and_excludes_its_close
    model: int_response_candidates
    given:
      - input: ref('settings')
        rows:
          - {timezone: UTC}
      - input: ref('int_response_windows')
        format: csv
        rows: |
          airing_number,brand,match_key,opens_s,brand_closes_s,key_closes_s,is_lone
          1,x,K,10,70,70,true
      - input: ref('int_response_grains')
        rows: [{brand: x, source_file: a.csv, grain_s: 1}]
      - input: ref('int_response_links')
        rows: [response_uid: early, response_uid: first, response_uid: last, response_uid: late]
      - input: ref('stg_responses')
        format: csv
        rows: |
          response_uid,brand,tracking_key,responded_at,source_file
          early,x,k,1970-01-01 00:00:09+00,a.csv
          first,x,k,1970-01-01 00:00:10+00,a.csv
          last,x,k,1970-01-01 00:01:09+00,a.csv
          late,x,k,1970-01-01 00:01:10+00,a.csv
    expect:
      format: csv
      rows: |
        response_uid,first_airing_number,last_airing_number,key_status
        early,1,0,off_air
        first,1,1,on_air
        last,1,1,on_air
        late,1,0,off_air
