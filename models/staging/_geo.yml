models:
  - name: stg_markets
    description: One row per market, with the user's demographics as columns.
  - name: stg_market_outcomes
    description: One row per brand, market and day, as given.
  - name: stg_geo_tests
    description: One row per market in a test.
