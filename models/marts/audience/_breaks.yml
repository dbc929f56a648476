models:
  - name: fct_break_audience
    description: >
      One row per second of a break, with the panel's expected audience as that second begins.
    data_tests:
      - holds:
          name: break_audience_is_ordered
          arguments:
            expression: >
              case when status = 'ok' then coalesce(audience_lower >= 0 and
              isfinite(audience_upper) and audience between audience_lower and audience_upper,
              false) else audience is null end
    columns:
      - name: break_id
        data_type: varchar
        description: >
          The log's `break_id`. Where that is missing or repeats, the station and UTC start are
          added.
        constraints: [type: not_null]
      - name: second_offset
        data_type: integer
        description: Seconds since the break's logged start.
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: second_at
        data_type: timestamptz
        description: The instant.
        constraints: [type: not_null]
      - name: status
        data_type: varchar
        description: >
          `ok`, or `no_viewing` where the panel does not cover the station at that time.
        constraints: [type: not_null]
      - name: audience
        data_type: double
        description: The expected weight of the panellists watching.
      - name: audience_lower
        data_type: double
        description: The lower end of the interval for the panel's true audience.
      - name: audience_upper
        data_type: double
        description: The upper end of the interval for the panel's true audience.
      - name: minute_audience
        data_type: double
        description: >
          The minute figure: everyone who watched any part of this clock minute.

  - name: fct_break_reach
    description: One row per break, with its reach by seconds and by minutes.
    data_tests:
      - unique_key:
          arguments:
            columns: [break_id]
      - holds:
          name: reach_is_ordered
          arguments:
            expression: >
              reach between reach_lower and reach_upper and reach_upper <= minute_reach
    columns:
      - name: break_id
        data_type: varchar
        description: >
          The log's `break_id`. Where that is missing or repeats, the station and UTC start are
          added.
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: program
        data_type: varchar
        description: The program, as logged.
      - name: break_type
        data_type: varchar
        description: >
          `in_show`, `between_shows` or, where the log has none, `unknown`.
        constraints: [type: not_null]
      - name: starts_at
        data_type: timestamptz
        description: When the break started, as logged.
        constraints: [type: not_null]
      - name: ends_at
        data_type: timestamptz
        description: When it ended.
        constraints: [type: not_null]
      - name: status
        data_type: varchar
        description: >
          `ok`, or `no_viewing` where the panel does not cover the station at that time.
        constraints: [type: not_null]
      - name: viewer_count
        data_type: bigint
        description: The panellists watching as its first minute began.
      - name: mean_audience
        data_type: double
        description: The mean audience over its seconds.
      - name: reach
        data_type: double
        description: The expected weight of the panellists who saw at least a second of it.
      - name: reach_lower
        data_type: double
        description: The lower end of the interval.
      - name: reach_upper
        data_type: double
        description: The upper end of the interval.
      - name: minute_reach
        data_type: double
        description: The weight of those who watched any part of any of its clock minutes.
      - name: source_file
        data_type: varchar
        description: The file that the row came from.
      - name: source_row
        data_type: bigint
        description: Its row in that file.

  - name: fct_airing_audience
    description: >
      One row per airing, with the panel's audience over its seconds and the minute figure beside
      it.
    columns:
      - name: airing_id
        data_type: varchar
        description: '{{ doc("airing_id") }}'
        constraints: [type: not_null]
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
      - name: cost
        data_type: double
        description: '{{ doc("cost") }}'
      - name: status
        data_type: varchar
        description: >
          `ok`; `no_viewers` (no panellist saw it); or why the audience is empty: `no_viewing` (the
          panel lacks the station), `no_measured_break` (under half of it lies in a measured break)
          or `local_airing`.
        constraints: [type: not_null]
      - name: break_id
        data_type: varchar
        description: The break that it starts in.
      - name: second_offset
        data_type: integer
        description: Where in that break it starts.
      - name: viewer_count
        data_type: bigint
        description: >
          The panellists watching as its first minute began. Few of them make a noisy figure.
      - name: audience_unit
        data_type: varchar
        description: >
          `panellists` when every weight is 1, otherwise `weighted`: the unit of the weights.
      - name: audience
        data_type: double
        description: The mean audience over its seconds.
      - name: audience_lower
        data_type: double
        description: The mean of its seconds' lower ends, which errs on the wide side.
      - name: audience_upper
        data_type: double
        description: The mean of its seconds' upper ends.
      - name: minute_audience
        data_type: double
        description: The mean of the minute figure over its seconds.
      - name: overstatement
        data_type: double
        description: >
          How far the minute figure is above the audience: 0.1 is 10%.
      - name: cost_per_thousand
        data_type: double
        description: The cost of a thousand of `audience`, in `audience_unit`.
      - name: minute_cost_per_thousand
        data_type: double
        description: The same by the minute figure.

  - name: fct_viewing_problems
    description: >
      One row per stay or break that overlaps another or cannot be right, with what was done about
      it.
    columns:
      - name: input
        data_type: varchar
        description: >
          `viewing`, `viewing_seconds` or `breaks`.
        constraints: [type: not_null]
      - name: source_file
        data_type: varchar
        description: The file that the row came from.
      - name: source_row
        data_type: bigint
        description: Its row in that file.
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: problem
        data_type: varchar
        description: >
          `backward` or `overlap`; for a stay, `bad_weight` or `on_two_stations`; for a break,
          `empty` or `over_an_hour`.
        constraints: [type: not_null]
      - name: action
        data_type: varchar
        description: >
          `left_out`, `trimmed` to the part that no earlier row covers, or `kept`.
        constraints: [type: not_null]
