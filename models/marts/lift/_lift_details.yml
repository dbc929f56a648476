models:
  - name: fct_airing_channel_lift
    description: >
      One row per measured airing and channel. An airing's rows add up to its `lift`.
    columns:
      - name: airing_id
        data_type: varchar
        description: '{{ doc("airing_id") }}'
        constraints: [type: not_null]
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: channel
        data_type: varchar
        description: >
          The sessions' channel, or `(none)`. Past 20, the smallest are pooled as `(other)`.
        constraints: [type: not_null]
      - name: lift
        data_type: double
        description: The part of the airing's lift that came through the channel.
        constraints: [type: not_null]

  - name: fct_response_curve
    description: >
      One row per brand and 10 seconds after an airing starts. A brand with no clear response has none.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: lag_s
        data_type: integer
        description: Seconds from the airing's start, on the corrected clock, to the step's start.
        constraints: [type: not_null]
      - name: share
        data_type: double
        description: The share of an airing's lift that comes in these 10 seconds.
        constraints: [type: not_null]
      - name: share_lower
        data_type: double
        description: The lower bound of `share`.
      - name: share_upper
        data_type: double
        description: The upper bound of `share`.
      - name: cumulative_share
        data_type: double
        description: The share that has come by the step's end.
      - name: time_to_peak_s
        data_type: double
        description: When the brand's response is strongest.
      - name: time_to_half_s
        data_type: double
        description: When half of it has come.
      - name: time_to_90_s
        data_type: double
        description: When 90% of it has come.

  - name: fct_station_clock
    description: >
      One row per brand and station. A brand with no clear response has none.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: clock_error_s
        data_type: double
        description: >
          Logged time less true time: positive when the log is late. `lift` is already corrected for
          it. A small error that all stations share goes into the response curve instead.
        constraints: [type: not_null]
      - name: clock_error_sd_s
        data_type: double
        description: >
          Its standard error, against the other stations unless all their clocks were moved. A station
          with little response is taken to be as punctual as the rest.
        constraints: [type: not_null]

  - name: fct_lift_timeline
    description: >
      One row per measured brand and minute, or per bin where the sessions are coarser.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: minute_at
        data_type: timestamptz
        description: When the minute starts.
        constraints: [type: not_null]
      - name: duration_s
        data_type: integer
        description: 60, or the length of a coarser bin.
        constraints: [type: not_null]
      - name: actual_sessions
        data_type: double
        description: Sessions outside the control channels. Empty when they are missing.
      - name: baseline_sessions
        data_type: double
        description: Those expected without the airings. Empty when sessions are missing.
      - name: tv_sessions
        data_type: double
        description: The measured airings' lift that falls in the minute.
        constraints: [type: not_null]

  - name: fct_lift_check
    description: >
      One row per brand with airings: whether to trust its lift.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: status
        data_type: varchar
        description: >
          `ok`, `no_clear_response` (lift is measured with a stock curve) or `not_measured`.
        constraints: [type: not_null]
      - name: placebo_verdict
        data_type: varchar
        description: >
          `pass`, `review` or `fail`, from measuring the schedule at times when it did not air.
      - name: placebo_count
        data_type: integer
        description: How many moved schedules were measured.
      - name: placebo_false_alarms
        data_type: integer
        description: How many of their 95% intervals left out zero. One in 20 should.
      - name: placebo_lift_per_airing
        data_type: double
        description: Their mean lift per airing, which should be near zero.
      - name: placebo_spread
        data_type: double
        description: How far they fell from zero, in standard errors. It should be near one.
      - name: interval_widening
        data_type: double
        description: The factor by which that spread has widened the intervals of totals.
      - name: better_offset_h
        data_type: integer
        description: >
          Hours later (or, if negative, earlier) at which the log shows a decisively larger response
          than it does as given. Check its time zone. Usually empty.
      - name: dispersion
        data_type: double
        description: "The variance of the noise per session: one for Poisson traffic."
      - name: uses_controls
        data_type: boolean
        description: Whether the control channels helped to explain the baseline.
