models:
  - name: fct_audience_curves
    description: >
      One row per process, group of breaks and candidate curve, with its parameters and its chi-
      square test. A parameter that a family lacks is empty.
    columns:
      - name: process
        data_type: varchar
        description: >
          `departure` or `arrival`.
        constraints: [type: not_null]
      - name: break_type
        data_type: varchar
        description: >
          `in_show`, `between_shows` or, where the log has none, `unknown`.
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: The station. Empty for all stations together.
      - name: program
        data_type: varchar
        description: The program. Empty for all programs together.
      - name: family
        data_type: varchar
        description: >
          `beta`, `gamma`, `exponential` or `burst` for departures; `uniform`, `return_peak` or
          `return_wave` for arrivals; or `flexible_` and the best of them, which is that curve with
          a smooth correction.
        constraints: [type: not_null]
      - name: is_best
        data_type: boolean
        description: Whether it is the family with the highest evidence in its group.
        constraints: [type: not_null]
      - name: is_used
        data_type: boolean
        description: >
          Whether it is the curve applied: the flexible one, unless the wider group's does better.
        constraints: [type: not_null]
      - name: break_count
        data_type: bigint
        description: The breaks in the group. Back-to-back breaks count as one.
      - name: event_count
        data_type: double
        description: The departures or arrivals around them, in effective panellists.
      - name: deviance
        data_type: double
        description: Twice the log likelihood that the curve falls short of a perfect fit by.
      - name: dispersion
        data_type: double
        description: How many times more the minute counts vary than chance allows.
      - name: chi_square
        data_type: double
        description: Pearson's statistic over the dispersion. Empty with too little data.
      - name: degrees_of_freedom
        data_type: double
        description: Its cells less the parameters that the data determined.
      - name: p_value
        data_type: double
        description: Small when the curve does not fit.
      - name: cue_s
        data_type: double
        description: How long before the break departures rise.
      - name: exit_song_s
        data_type: double
        description: The length of the exit song, which ends at the cue.
      - name: p1
        data_type: double
        description: The share of viewers who leave in a minute of the program.
      - name: p2
        data_type: double
        description: The same in the exit song.
      - name: p3
        data_type: double
        description: The same in the minute after a between-shows break.
      - name: p_break
        data_type: double
        description: The same through the break, apart from the curve.
      - name: leaving_share
        data_type: double
        description: The share of viewers that the whole curve takes away.
      - name: shape
        data_type: double
        description: The gamma's shape, or the first parameter of a beta, burst or wave.
      - name: shape_b
        data_type: double
        description: Their second parameter.
      - name: scale_s
        data_type: double
        description: The scale of the gamma or exponential.
      - name: burst_s
        data_type: double
        description: How long the burst lasts.
      - name: opening_level
        data_type: double
        description: Arrivals at the break's start, over those before it.
      - name: closing_level
        data_type: double
        description: The same at its end, apart from the peak or wave.
      - name: later_level
        data_type: double
        description: The same after it, apart from the peak or wave.
      - name: return_size
        data_type: double
        description: The viewers in the peak or wave, in minutes of usual arrivals.
      - name: return_peak_s
        data_type: double
        description: When the peak comes, from the break's end.
      - name: return_rise_s
        data_type: double
        description: The time constant of its rise.
      - name: return_fall_s
        data_type: double
        description: The time constant of its fall.
      - name: return_end_s
        data_type: double
        description: When the wave ends, from the break's end.
      - name: return_width_s
        data_type: double
        description: How long the wave lasts.
