models:
  - name: fct_demographic_columns
    description: >
      One row per column of `customers`, `areas`, `population` and `station_profiles` that could be
      a demographic: whether it was used, and if not, why.
    columns:
      - name: input
        data_type: varchar
        description: The input that holds the column.
        constraints: [type: not_null]
      - name: column_name
        data_type: varchar
        description: Its header.
        constraints: [type: not_null]
      - name: is_used
        data_type: boolean
        description: Whether it gave any demographic.
        constraints: [type: not_null]
      - name: status
        data_type: varchar
        description: >
          `used`, or why not: `identifier_by_name`, `identifier_by_content`, `date`,
          `too_many_categories`, `too_few_values`, `constant`, `unsupported_type`, or `unmatched`
          (customers have no such demographic).
        constraints: [type: not_null]
      - name: kind
        data_type: varchar
        description: >
          How it was read: `number`, `yes_no` or `category`.
      - name: demographic_count
        data_type: bigint
        description: >
          The demographics made from it: one for each category, or one in all for two categories. 0
          for `population` and `station_profiles`.
        constraints: [type: not_null]
      - name: known_count
        data_type: bigint
        description: The customers who have a value.
      - name: reference
        data_type: varchar
        description: >
          What its z-scores are measured against: `population` or `customers`.
  - name: fct_demographic_profiles
    description: >
      One row per profile and demographic. A value is left out unless it, and every difference
      between it and other profiles, rests on at least five customers.
    data_tests:
      - holds:
          name: profiles_describe_five_or_more
          arguments:
            expression: coalesce(sample_size >= 5, profile_type = 'audience')
    columns:
      - name: profile_type
        data_type: varchar
        description: >
          `brand` (its buyers); `station`, `program` or `daypart` (the buyers whom tracking keys
          link to it); or `audience` (as given in `station_profiles`).
        constraints: [type: not_null]
      - name: brand
        data_type: varchar
        description: The brand, for a `brand` profile.
      - name: station
        data_type: varchar
        description: The station, for every other profile.
      - name: slot
        data_type: varchar
        description: The program or daypart.
      - name: demographic
        data_type: varchar
        description: The column, or `column=category`.
        constraints: [type: not_null]
      - name: sample_size
        data_type: bigint
        description: The customers whose values are averaged, or the supplied `audience_size`.
      - name: mean
        data_type: double
        description: Their mean, in the column's units. A share for yes/no and categories.
        constraints: [type: not_null]
      - name: z_score
        data_type: double
        description: The mean less the reference's, in the reference's standard deviations.
        constraints: [type: not_null]
