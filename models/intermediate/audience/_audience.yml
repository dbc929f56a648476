models:
  - name: int_stays
    description: >
      One row per stay, with any problem, trimmed so that no viewer is on a station twice.
      `is_check` marks `viewing_seconds`, which is converted from its own minutes in order to be
      scored.
  - name: int_viewer_minutes
    description: One row per viewer, station and minute in which the viewer came or went.
  - name: int_station_minutes
    description: >
      One row per station and minute with any change, with its weighted arrivals, departures and
      audience.
  - name: int_breaks
    description: >
      One row per counted break, with its id and its pod, the run of back-to-back breaks that it is
      in.
  - name: int_pods
    description: One row per pod.
  - name: int_break_minutes
    description: >
      One row per measured break, panel and minute, from three minutes before the break to three
      after.
  - name: int_curve_minutes
    description: One row per pod and minute that is clear of other pods, in effective panellists.
  - name: int_break_switchers
    description: >
      The weight of those who came or went in a break's minutes, by what they did in its first and
      last.
  - name: int_break_reach
    description: One row per measured break and panel, with its reach.
  - name: int_converted_minutes
    description: One row per measured break, panel and minute, with a list of its seconds.
  - name: int_break_truth
    description: >
      One row per break that `viewing_seconds` reaches, with its true reach and each method's error.
  - name: int_pod_positions
    description: One row per pod and 30-second position, with its retention.
  - name: int_airing_audience
    description: >
      One row per airing, with the log's impressions or else the measured audience, on one scale
      within each brand.
