models:
  - name: fct_break_retention
    description: >
      One row per station, break type and position, with the share of the program's audience that
      was there. Back-to-back breaks count as one.
    columns:
      - name: station
        data_type: varchar
        description: The station. Empty for all stations together.
      - name: break_type
        data_type: varchar
        description: >
          `in_show`, `between_shows` or, where the log has none, `unknown`.
        constraints: [type: not_null]
      - name: position
        data_type: bigint
        description: >
          The 30-second slot of the break: 1 is the first, 2 the next, and -1 the last.
        constraints: [type: not_null]
      - name: break_count
        data_type: bigint
        description: The breaks measured.
        constraints: [type: not_null]
      - name: audience
        data_type: double
        description: Their mean audience in this position.
      - name: retention
        data_type: double
        description: >
          That audience over the program's, at the last minute's start before the lead-in.
      - name: minute_retention
        data_type: double
        description: The same by the minute figure.

  - name: fct_retention_forecast
    description: >
      One row per station, program, break type and position, with the retention to expect of a spot
      planned there.
    data_tests:
      - holds:
          name: forecast_is_ordered
          arguments:
            expression: >
              isfinite(retention) and retention between retention_lower and retention_upper
    columns:
      - name: station
        data_type: varchar
        description: The station. Empty for one that is not listed.
      - name: program
        data_type: varchar
        description: The program. Empty for one that is not listed.
      - name: break_type
        data_type: varchar
        description: >
          `in_show`, `between_shows` or, where the log has none, `unknown`.
        constraints: [type: not_null]
      - name: position
        data_type: bigint
        description: >
          The 30-second slot of the break: 1 is the first, 2 the next, and -1 the last.
        constraints: [type: not_null]
      - name: break_count
        data_type: bigint
        description: The breaks measured at this level.
        constraints: [type: not_null]
      - name: retention
        data_type: double
        description: The predicted audience of the spot over that of the program.
        constraints: [type: not_null]
      - name: retention_lower
        data_type: double
        description: The lower end of the interval for one future break.
      - name: retention_upper
        data_type: double
        description: The upper end of the interval for one future break.

  - name: fct_audience_accuracy
    description: One row per station and method, scoring the conversion against `viewing_seconds`.
    columns:
      - name: station
        data_type: varchar
        description: The station. Empty for all stations together.
      - name: method
        data_type: varchar
        description: >
          `seconds` (the conversion), `straight_lines` between minutes, or `minutes`.
        constraints: [type: not_null]
      - name: break_count
        data_type: bigint
        description: The breaks scored.
        constraints: [type: not_null]
      - name: true_audience
        data_type: double
        description: Their mean true audience.
      - name: mad
        data_type: double
        description: The mean absolute deviation of the audience, per second.
      - name: coverage
        data_type: double
        description: The share of seconds whose interval holds the truth.
      - name: reach_mse
        data_type: double
        description: The mean squared error of a break's reach.
      - name: reach_mape
        data_type: double
        description: >
          Its mean absolute percentage error: 0.01 is 1%.
      - name: reach_mean_error
        data_type: double
        description: Its mean error, estimate less truth.
