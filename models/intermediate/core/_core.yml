models:
  - name: int_brand_grids
    description: >
      One row per brand with sessions: its span, its data's grain (the coarsest of its files), and
      its bin, which is `bin_s` rounded up to a multiple of that grain.
  - name: int_session_days
    description: One row per brand and UTC day with sessions, and a key that changes if they do.
  - name: int_session_bins
    description: >
      One row per brand, market, channel and bin that has any row of sessions. A negative count
      makes `sessions` null.
    config:
      post_hook: "{{ afterspot.drop_unwanted(ref('int_session_days')) }}"
  - name: int_measured_bins
    description: One row per brand and bin that has any row, summed over all but the control channels.
  - name: int_usual_hours
    description: >
      One row per hour of each brand's span, with the sessions usual at that local hour and the most
      in it or an hour next to it.
  - name: int_outages
    description: One row per silence in a brand's measured traffic that is too long to be chance.
  - name: int_traffic
    description: >
      One row per bin of each brand's span, with its local day and time. `sessions` is 0 in a quiet
      bin and null in a missing one.

unit_tests:
  - name: bins_follow_the_grain_when_it_is_coarser
    model: int_brand_grids
    given:
      - input: ref('settings')
        rows: [{bin_s: 10}]
      - input: ref('stg_sessions')
        format: sql
        rows: |
          select 'seconds' as brand, 'a' as source_file, unnest([7, 10, 29]) as started_s
          union all select 'minutes', 'a', unnest([60, 120, 300])
          union all select 'one short file', 'a', unnest([7, 10, 29])
          union all select 'one short file', 'b', 900
          union all select 'mixed', 'a', unnest([7, 10, 29])
          union all select 'mixed', 'b', unnest(range(60, 1860, 60))
    expect:
      rows:
        - {brand: seconds, bin_s: 10, starts_s: 0, ends_s: 30}
        - {brand: minutes, bin_s: 60, starts_s: 60, ends_s: 360}
        - {brand: one short file, bin_s: 10, starts_s: 0, ends_s: 910}
        - {brand: mixed, bin_s: 60, starts_s: 0, ends_s: 1860}

  - name: a_bin_holds_its_start_keeps_fractions_and_is_missing_if_a_count_is_negative
    model: int_session_bins
    overrides: {macros: {is_incremental: false}}
    given:
      - input: ref('int_session_days')
        rows: [{brand: a, utc_day: 0}]
      - input: ref('settings')
        format: sql
        rows: select ['email'] as control_channels
      - input: ref('int_brand_grids')
        rows: [{brand: a, bin_s: 10}]
      - input: ref('stg_sessions')
        format: csv
        rows: |
          brand,channel,started_s,sessions
          a,direct,0,1
          a,direct,9,0.5
          a,direct,10,2
          a,direct,20,5
          a,direct,21,-1
          a,Email,20,3
    expect:
      rows:
        - {channel: direct, is_control: false, bin_start_s: 0, sessions: 1.5}
        - {channel: direct, is_control: false, bin_start_s: 10, sessions: 2}
        - {channel: direct, is_control: false, bin_start_s: 20, sessions: null}
        - {channel: Email, is_control: true, bin_start_s: 20, sessions: 3}

  - name: a_silence_is_an_outage_from_twenty_expected_sessions
    description: >
      Five sessions a minute, less a silence of three minutes, one of four, a quarter hour at a
      twelfth of that rate, and one at an eighth.
    model: int_outages
    given:
      - input: ref('int_usual_hours')
        format: sql
        rows: |
          select 'a' as brand, hour_s, 300 as usual_sessions, 300 as nearby_sessions
          from range(0, 432000, 3600) as hours (hour_s)
      - input: ref('int_brand_grids')
        rows: [{brand: a, bin_s: 60, starts_s: 0, ends_s: 432000}]
      - input: ref('int_measured_bins')
        format: sql
        rows: |
          select
            'a' as brand, minute * 60 as bin_start_s,
            5 / case minute // 15 when 20 then 12 when 30 then 8 else 1 end as sessions
          from range(7200) as minutes (minute)
          where minute not between 100 and 102 and minute not between 200 and 203
    expect:
      rows:
        - {starts_s: 12000, ends_s: 12240, expected_sessions: 20}
        - {starts_s: 18000, ends_s: 18900, expected_sessions: 75}

  - name: quiet_is_zero_an_outage_is_null_and_the_local_clock_springs_forward
    description: >
      1772953200 is 07:00 UTC on 8 March 2026, when New York goes from 02:00 to 03:00. A session that
      trickles through an outage does not count.
    model: int_traffic
    given:
      - input: ref('settings')
        rows: [{timezone: America/New_York}]
      - input: ref('int_brand_grids')
        rows: [{brand: a, bin_s: 60, starts_s: 1772953140, ends_s: 1772953380}]
      - input: ref('int_measured_bins')
        rows:
          - {brand: a, bin_start_s: 1772953140, sessions: 4}
          - {brand: a, bin_start_s: 1772953260, sessions: 1}
          - {brand: a, bin_start_s: 1772953320, sessions: 2}
      - input: ref('int_outages')
        rows: [{brand: a, starts_s: 1772953260, ends_s: 1772953320}]
    expect:
      rows:
        - {bin_start_s: 1772953140, local_on: 2026-03-08, local_time_s: 7140, sessions: 4}
        - {bin_start_s: 1772953200, local_on: 2026-03-08, local_time_s: 10800, sessions: 0}
        - {bin_start_s: 1772953260, local_on: 2026-03-08, local_time_s: 10860, sessions: null}
        - {bin_start_s: 1772953320, local_on: 2026-03-08, local_time_s: 10920, sessions: 2}
