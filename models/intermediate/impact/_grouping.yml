models:
  - name: int_airing_windows
    description: >
      One row per airing: its window, from its start to `impact_duration_s` after its end, and the
      group of the brand's overlapping windows that it falls in.
  - name: int_ad_groups
    description: One row per individual or group ad, with the bins it owns. Empty without sessions.
  - name: int_imaginary_ads
    description: One row per imaginary ad, whose window and the time before it are free of real ads.
  - name: int_windows
    description: >
      One row per ad group or imaginary ad of a brand with sessions, and a key that changes if
      anything that its fit draws on does.
  - name: int_baseline_days
    description: >
      One row per brand and UTC day, and a key that changes with that day's traffic and ads, or with
      those of the history behind it.
  - name: int_baselines
    description: >
      One row per brand and bin: the mean and quartiles of its sessions at the same local time over
      the previous 7, 15, 30 and 60 days, with ad windows and missing bins left out.
    config:
      post_hook: "{{ afterspot.drop_unwanted(ref('int_baseline_days')) }}"

unit_tests:
  - name: windows_group_when_they_overlap_and_not_when_they_touch
    description: >
      b starts as a's window ends. c starts a second before b's ends. e starts after d's window, and
      inside that of the long spot c. Another brand's airing joins nothing.
    model: int_airing_windows
    given:
      - input: ref('settings')
        rows: [{impact_duration_s: 240}]
      - input: ref('dim_airings')
        format: csv
        rows: |
          airing_id,brand,aired_at,duration_s
          a,x,2026-03-02 12:00:00+00,
          b,x,2026-03-02 12:04:30+00,15
          c,x,2026-03-02 12:08:44+00,1800
          d,x,2026-03-02 12:10:00+00,30
          e,x,2026-03-02 12:30:00+00,30
          f,y,2026-03-02 12:30:00+00,30
    expect:
      rows:
        - {airing_id: a, ad_group_id: ga}
        - {airing_id: b, ad_group_id: gb}
        - {airing_id: c, ad_group_id: gb}
        - {airing_id: d, ad_group_id: gb}
        - {airing_id: e, ad_group_id: gb}
        - {airing_id: f, ad_group_id: gf}

  - name: a_bin_shared_by_two_groups_goes_to_the_later
    model: int_ad_groups
    given:
      - input: ref('int_brand_grids')
        rows: [{brand: x, bin_s: 60}]
      - input: ref('int_airing_windows')
        rows:
          - {ad_group_id: a, brand: x, starts_s: 10, ends_s: 280}
          - {ad_group_id: b, brand: x, starts_s: 290, ends_s: 560}
    expect:
      rows:
        - {ad_group_id: a, first_bin_s: 0, end_bin_s: 240}
        - {ad_group_id: b, first_bin_s: 240, end_bin_s: 600}

  - name: imaginary_ads_fit_whole_between_real_ones
    description: Each needs 240 s before it and 270 s of its own. The second stretch is 10 s short.
    model: int_imaginary_ads
    given:
      - input: ref('settings')
        rows: [{impact_duration_s: 240}]
      - input: ref('int_brand_grids')
        rows: [{brand: x, bin_s: 10, starts_s: 0, ends_s: 2520}]
      - input: ref('int_ad_groups')
        rows:
          - {brand: x, first_bin_s: 510, end_bin_s: 800}
          - {brand: x, first_bin_s: 1300, end_bin_s: 1500}
    expect:
      rows:
        - {first_bin_s: 240, end_bin_s: 510}
        - {first_bin_s: 1740, end_bin_s: 2010}
        - {first_bin_s: 2250, end_bin_s: 2520}

  - name: baselines_use_earlier_days_at_the_same_time_without_ads
    description: The ad hides 3 March. On 9 March, 1 March is eight days back and 2 March seven.
    model: int_baselines
    overrides: {macros: {is_incremental: false}}
    given:
      - input: ref('int_baseline_days')
        rows: [{brand: x, utc_day: 0}]
      - input: ref('int_ad_groups')
        rows: [{brand: x, bin_s: 1, first_bin_s: 3, end_bin_s: 4}]
      - input: ref('int_traffic')
        format: csv
        rows: |
          brand,bin_start_s,local_on,local_time_s,sessions
          x,1,2026-03-01,0,2
          x,2,2026-03-02,0,4
          x,3,2026-03-03,0,100
          x,4,2026-03-04,0,12
          x,5,2026-03-04,60,50
          x,9,2026-03-09,0,1
    expect:
      format: csv
      rows: |
        bin_start_s,mean_7d,mean_15d,q1_15d,median_15d,q3_15d
        1,,,,,
        2,2,2,2,2,2
        3,3,3,2.5,3,3.5
        4,3,3,2.5,3,3.5
        5,,,,,
        9,8,6,3,4,8
