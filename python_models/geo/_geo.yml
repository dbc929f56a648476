models:
  - name: geo_fits
    description: One row per brand and test, with its lift, its controls and its daily series.
    config:
      post_hook: "{{ afterspot.stop_on_input_error() }}"
  - name: market_matches
    description: One row per market and close match. `brand` is empty for a match by demographics.
    config:
      post_hook: "{{ afterspot.stop_on_input_error() }}"
