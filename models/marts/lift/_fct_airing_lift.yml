models:
  - name: fct_airing_lift
    description: >
      One row per airing, with the sessions that it caused.
    data_tests:
      - holds:
          name: airing_lift_is_within_its_bounds
          arguments:
            expression: >
              if(status = 'ok', coalesce(lift between lift_lower and lift_upper, false), lift is null)
    columns:
      - name: airing_id
        data_type: varchar
        description: '{{ doc("airing_id") }}'
        constraints: [type: not_null]
        data_tests: [unique]
      - name: spot_id
        data_type: varchar
        description: '{{ doc("spot_id") }}'
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: aired_at
        data_type: timestamptz
        description: '{{ doc("aired_at") }}'
        constraints: [type: not_null]
      - name: station
        data_type: varchar
        description: '{{ doc("station") }}'
        constraints: [type: not_null]
      - name: cost
        data_type: double
        description: '{{ doc("cost") }}'
      - name: ad_group_id
        data_type: varchar
        description: '{{ doc("ad_group_id") }}'
        constraints: [type: not_null]
        data_tests:
          - relationships:
              arguments: {to: ref('fct_ad_group_impact'), field: ad_group_id}
      - name: status
        data_type: varchar
        description: >
          `ok`, or why `lift` is empty: `no_sessions` (the brand has none outside its control
          channels), `too_little_traffic` (under 30 bins), `outside_sessions` (it aired before or
          after them) or `missing_traffic` (an outage or the end of the data hides its response or
          all that came just before).
        constraints: [type: not_null]
      - name: lift
        data_type: double
        description: The sessions that it caused within half an hour, outside the control channels.
      - name: lift_lower
        data_type: double
        description: The lower bound of `lift`.
      - name: lift_upper
        data_type: double
        description: The upper bound of `lift`.
      - name: measured_on
        data_type: varchar
        description: "`market` if its own market's traffic measured it, or `all_traffic`."
      - name: impact_status
        data_type: varchar
        description: '{{ doc("impact_status") }}'
        constraints: [type: not_null]
      - name: split_method
        data_type: varchar
        description: '{{ doc("split_method") }}'
        constraints: [type: not_null]
      - name: net_impact
        data_type: double
        description: '{{ doc("net_impact") }}'
      - name: pos_impact
        data_type: double
        description: '{{ doc("pos_impact") }}'
      - name: cum_impact
        data_type: double
        description: '{{ doc("cum_impact") }}'
      - name: upper_impact
        data_type: double
        description: '{{ doc("upper_impact") }}'
