models:
  - name: switching_curves
    description: One row per process, group of breaks and candidate curve, with its fit.
  - name: break_conversions
    description: >
      One row per measured break, panel and minute, with the audience of its seconds. A break's first
      row has the weight of those who were in its minutes and missed it.
  - name: retention_forecasts
    description: One row per station, program, break type and position, with predicted retention.
