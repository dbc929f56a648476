models:
  - name: stg_customers
    description: One row per row of `customers`, with its demographics and a key, `customer_row`.
  - name: stg_population
    description: One row per person in the reference sample.
  - name: stg_areas
    description: One row per postal area.
    config:
      materialized: table
  - name: stg_station_profiles
    description: One row per station whose audience the user describes.
