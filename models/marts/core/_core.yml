models:
  - name: dim_airings
    description: >
      One row per airing, as it was read.
    columns:
      - name: airing_id
        data_type: varchar
        description: '{{ doc("airing_id") }}'
        constraints: [type: not_null]
        data_tests: [unique]
      - name: spot_id
        data_type: varchar
        description: '{{ doc("spot_id") }}'
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: aired_at
        data_type: timestamptz
        description: '{{ doc("aired_at") }}'
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: market
        data_type: varchar
        description: The local market. Empty for a national airing.
      - name: duration_s
        data_type: double
        description: The spot's length in seconds.
      - name: cost
        data_type: double
        description: What was paid, as the log gives it. Empty when unknown, 0 for a free spot.
      - name: currency
        data_type: varchar
        description: The currency that the log names. Empty if it names none, or a rate converted it.
      - name: counted_cost
        data_type: double
        description: >
          The cost that every other mart uses. If a brand's logs name several currencies that
          `exchange_rates` does not convert, it is empty for all but the commonest.
      - name: impressions
        data_type: double
        description: The audience that the log gives.
      - name: grp
        data_type: double
        description: The gross rating points that the log gives.
      - name: program
        data_type: varchar
        description: The program that it aired in.
      - name: creative
        data_type: varchar
        description: The commercial that aired.
      - name: tracking_key
        data_type: varchar
        description: The phone number, address or code that the commercial showed.
      - name: attributes
        data_type: map(varchar, varchar)
        description: The log's other columns, by name.
      - name: time_precision_s
        data_type: integer
        description: "60 when the log gives times only to the minute, otherwise 1."
      - name: aired_on
        data_type: date
        description: The local date.
        constraints: [type: not_null]
      - name: local_time
        data_type: time
        description: The local clock time.
        constraints: [type: not_null]
      - name: weekday
        data_type: varchar
        description: The local day of the week.
        constraints: [type: not_null]
      - name: daypart
        data_type: varchar
        description: The local daypart, from the `dayparts` seed.
        constraints: [type: not_null]
      - name: source_file
        data_type: varchar
        description: The file that it came from.
      - name: source_row
        data_type: bigint
        description: Its row in that file.

  - name: fct_traffic_gaps
    description: >
      One row per stretch of traffic that counts as missing.
    data_tests:
      - unique_key:
          arguments: {columns: [brand, channel, starts_at]}
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: cause
        data_type: varchar
        description: "`outage` for a silence too long to be chance, or `negative_count`."
        constraints: [type: not_null]
      - name: channel
        data_type: varchar
        description: The channel with the negative count. Empty for an outage.
      - name: starts_at
        data_type: timestamptz
        description: The start of the gap.
        constraints: [type: not_null]
      - name: ends_at
        data_type: timestamptz
        description: The end of the gap.
        constraints: [type: not_null]
      - name: expected_sessions
        data_type: double
        description: A low estimate of the sessions that an outage hid.

  - name: dim_run
    description: >
      One row that records how these marts were built.
    columns:
      - name: version
        data_type: varchar
        description: The version of Afterspot.
        constraints: [type: not_null]
      - name: timezone
        data_type: varchar
        description: The zone of every local day, time and daypart.
        constraints: [type: not_null]
      - name: interval_level
        data_type: double
        description: The level of every interval.
        constraints: [type: not_null]
      - name: is_simulated
        data_type: boolean
        description: Whether these are the results of the simulated demo.
        constraints: [type: not_null]
      - name: settings
        data_type: varchar
        description: Every setting that was used, as JSON.
        constraints: [type: not_null]
      - name: input_files
        data_type: varchar[]
        description: The files and tables that were read.
        constraints: [type: not_null]

unit_tests:
  - name: days_and_dayparts_are_local_across_daylight_saving
    model: dim_airings
    given:
      - input: ref('settings')
        rows: [{timezone: America/New_York}]
      - input: ref('dayparts')
        rows:
          - {local_start: "00:00", daypart: day}
          - {local_start: "20:00", daypart: prime}
      - input: ref('stg_spots')
        rows:
          - {airing_id: a, aired_at: "2026-03-08 00:59:59+00"}
          - {airing_id: b, aired_at: "2026-03-08 01:00:00+00"}
          - {airing_id: c, aired_at: "2026-03-09 00:00:00+00"}
          - {airing_id: d, aired_at: "2026-03-09 04:00:00+00"}
          - {airing_id: e, aired_at: "2026-11-02 04:00:00+00"}
    expect:
      rows:
        - {airing_id: a, aired_on: 2026-03-07, weekday: Saturday, daypart: day}
        - {airing_id: b, aired_on: 2026-03-07, weekday: Saturday, daypart: prime}
        - {airing_id: c, aired_on: 2026-03-08, weekday: Sunday, daypart: prime}
        - {airing_id: d, aired_on: 2026-03-09, weekday: Monday, daypart: day}
        - {airing_id: e, aired_on: 2026-11-01, weekday: Sunday, daypart: prime}

  - name: a_brand_counts_only_its_commonest_currency
    model: dim_airings
    given:
      - input: ref('settings')
        rows: [{timezone: UTC}]
      - input: ref('dayparts')
        rows: []
      - input: ref('stg_spots')
        format: csv
        rows: |
          airing_id,brand,cost,currency
          a,x,1,USD
          b,x,2,USD
          c,x,3,EUR
          d,x,4,
          e,y,5,EUR
          f,y,6,
    expect:
      format: csv
      rows: |
        airing_id,cost,counted_cost
        a,1,1
        b,2,2
        c,3,
        d,4,
        e,5,5
        f,6,6
