seeds:
  - name: dayparts
    description: Each daypart runs from its local start to the next row's. The first starts at 00:00.
    config:
      column_types: {local_start: time, daypart: varchar}
    columns:
      - name: local_start
        data_tests: [unique]
