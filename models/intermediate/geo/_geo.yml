models:
  - name: int_market_days
    description: >
      One row per brand, market and local day with an outcome. A brand with no `market_outcomes` has
      its responses counted. Those with no market are kept, under an empty one.

unit_tests:
  - name: responses_are_counted_by_local_day_for_brands_without_outcomes
    model: int_market_days
    given:
      - input: ref('settings')
        format: sql
        rows: select 'America/New_York' as timezone
      - input: ref('stg_market_outcomes')
        rows:
          - {brand: a, market: North, date: 2025-03-03, value: 7}
      - input: ref('stg_responses')
        rows:
          - {brand: a, market: North, responded_at: "2025-03-03 12:00:00+00"}
          - {brand: b, market: North, responded_at: "2025-03-04 04:59:59+00"}
          - {brand: b, market: North, responded_at: "2025-03-04 05:00:00+00"}
          - {brand: b, market: North, responded_at: "2025-03-04 12:00:00+00"}
    expect:
      rows:
        - {brand: a, date: 2025-03-03, value: 7}
        - {brand: b, date: 2025-03-03, value: 1}
        - {brand: b, date: 2025-03-04, value: 2}
