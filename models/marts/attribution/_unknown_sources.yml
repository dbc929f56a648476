models:
  - name: fct_unknown_sources
    description: >
      One row per burst of responses that neither the background nor a logged airing explains. Look
      for an airing missing from the log, an email or a news story just before it starts.
    columns:
      - name: unknown_source_id
        data_type: varchar
        description: The brand and the source's number, in order of time.
        constraints: [type: not_null]
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: starts_at
        data_type: timestamptz
        description: Its first response.
        constraints: [type: not_null]
      - name: median_at
        data_type: timestamptz
        description: Its middle response.
        constraints: [type: not_null]
      - name: ends_at
        data_type: timestamptz
        description: Its last response.
        constraints: [type: not_null]
      - name: market
        data_type: varchar
        description: The market that most of it came from, if one did.
      - name: channel
        data_type: varchar
        description: The channel that most of it came by, if one did.
      - name: tracking_key
        data_type: varchar
        description: The key that most of it carried, if one did.
      - name: response_count
        data_type: bigint
        description: The responses whose most probable cause it is.
        constraints: [type: not_null]
      - name: responses
        data_type: double
        description: Its sum of partial credit.
        constraints: [type: not_null]
      - name: revenue
        data_type: double
        description: The revenue of that credit.

  - name: fct_unknown_source_profiles
    description: >
      One row per unknown source and demographic known for at least five of its customers.
    columns:
      - name: unknown_source_id
        data_type: varchar
        description: The brand and the source's number, in order of time.
        constraints: [type: not_null]
      - name: brand
        data_type: varchar
        description: '{{ doc("brand") }}'
        constraints: [type: not_null]
      - name: demographic
        data_type: varchar
        description: The demographic.
        constraints: [type: not_null]
      - name: customer_count
        data_type: bigint
        description: The customers for whom it is known.
        constraints: [type: not_null]
      - name: mean
        data_type: double
        description: Their mean, to a tenth of a standard deviation.
        constraints: [type: not_null]
      - name: z_score
        data_type: double
        description: That mean, in standard deviations from the reference.
        constraints: [type: not_null]
