sources:
  - name: raw
    schema: afterspot_raw
    description: >
      The user's inputs, typed and checked, as the `loaded_inputs` model writes them. An absent input
      is empty, with its columns. Each row carries `source_file` and `source_row`.
    tables:
      - name: spots
        description: An airing. Other columns are in `attributes`; `time_precision_s` is 60 or 1.
      - name: sessions
        description: A session, or a count of them. Negative counts are left as they are.
      - name: responses
        description: An order, call or sign-up.
      - name: customers
        description: A customer, with demographics. `brand` is null unless it is a plain buyer list.
      - name: population
        description: A person in a reference sample, with demographics.
      - name: areas
        description: A postal area, with demographics.
      - name: markets
        description: A market, with demographics.
      - name: market_outcomes
        description: A market's day.
      - name: geo_tests
        description: A market in a test.
      - name: viewing
        description: A panellist's stay on a station, to the clock minute.
      - name: viewing_seconds
        description: A panellist's stay on a station, true to the second.
      - name: breaks
        description: A commercial break.
      - name: station_profiles
        description: A station, with its audience's demographics.
