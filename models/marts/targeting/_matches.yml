models:
  - name: fct_station_match
    description: >
      One row per brand with at least five buyers and station with at least five linked buyers or a
      supplied profile.
    data_tests:
      - holds:
          name: station_matches_are_sound
          arguments:
            expression: >
              match_score between match_score_lower and match_score_upper and isfinite(match_score)
              and sample_size >= 5 and buyer_count >= 5
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: disparity
        data_type: double
        description: '{{ doc("disparity") }}'
      - name: match_score
        data_type: double
        description: '{{ doc("match_score") }}'
        constraints: [type: not_null]
      - name: match_score_lower
        data_type: double
        description: '{{ doc("match_score_lower") }}'
        constraints: [type: not_null]
      - name: match_score_upper
        data_type: double
        description: '{{ doc("match_score_upper") }}'
        constraints: [type: not_null]
      - name: match_rank
        data_type: bigint
        description: The station's place among the brand's, by `match_score`. 1 is best.
        constraints: [type: not_null]
      - name: method
        data_type: varchar
        description: >
          `propensity` (buyers against the reference). With no `population` it may also be
          `propensity+performance`, `performance` (learnt from the stations' results), `audiences`
          (buyers against the supplied profiles) or, failing those, `closeness`.
        constraints: [type: not_null]
      - name: profile_source
        data_type: varchar
        description: >
          What describes the station: `linked_buyers`, `supplied` or `linked_buyers+supplied`.
        constraints: [type: not_null]
      - name: sample_size
        data_type: bigint
        description: >
          The buyers, of any brand, linked to the station. Empty if only a supplied profile is used.
      - name: buyer_count
        data_type: bigint
        description: The brand's buyers.
        constraints: [type: not_null]
      - name: is_bought
        data_type: boolean
        description: Whether the brand has aired on the station.
        constraints: [type: not_null]
  - name: fct_slot_match
    description: One row per brand and station's program or daypart that has a published profile.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: slot_type
        data_type: varchar
        description: >
          `program` or `daypart`.
        constraints: [type: not_null]
      - name: slot
        data_type: varchar
        description: Its name.
        constraints: [type: not_null]
      - name: disparity
        data_type: double
        description: '{{ doc("disparity") }}'
      - name: match_score
        data_type: double
        description: '{{ doc("match_score") }}'
        constraints: [type: not_null]
      - name: match_score_lower
        data_type: double
        description: '{{ doc("match_score_lower") }}'
        constraints: [type: not_null]
      - name: match_score_upper
        data_type: double
        description: '{{ doc("match_score_upper") }}'
        constraints: [type: not_null]
      - name: match_rank
        data_type: bigint
        description: Its place among the brand's slots of that type, on all stations.
        constraints: [type: not_null]
      - name: sample_size
        data_type: bigint
        description: The buyers in the slot's profile.
        constraints: [type: not_null]
  - name: fct_match_reasons
    description: >
      One row per brand, station and each of the five demographics that move its match score most.
    columns:
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: reason_rank
        data_type: bigint
        description: 1 is the strongest.
        constraints: [type: not_null]
      - name: demographic
        data_type: varchar
        description: The column, or `column=category`.
        constraints: [type: not_null]
      - name: direction
        data_type: varchar
        description: >
          `helps` or `hurts` the match, beside the average station.
        constraints: [type: not_null]
      - name: share
        data_type: double
        description: Its share of all demographics' pull on the score, in either direction.
        constraints: [type: not_null]
      - name: brand_z_score
        data_type: double
        description: The brand's buyers' z-score.
      - name: station_z_score
        data_type: double
        description: The station's z-score.
