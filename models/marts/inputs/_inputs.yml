models:
  - name: dim_inputs
    description: >
      One row for each input, given or not. Marts that need an input that was not given are empty.
    columns:
      - name: input
        data_type: varchar
        description: The input's name, such as `spots`.
        constraints: [{type: not_null}]
      - name: is_given
        data_type: boolean
        description: Whether a file, folder or table was found for it.
        constraints: [{type: not_null}]
      - name: file_count
        data_type: bigint
        description: Its files, counting each sheet of a workbook.
        constraints: [{type: not_null}]
      - name: loaded_count
        data_type: bigint
        description: Its rows that were loaded.
        constraints: [{type: not_null}]

  - name: fct_input_files
    description: >
      One row for each file, sheet or table that was read, and for each file that is no input.
    data_tests:
      - holds:
          name: every_input_row_is_accounted_for
          arguments:
            expression: row_count = loaded_count + duplicate_count + skipped_count + rejected_count
    columns:
      - name: input
        data_type: varchar
        description: The input that it belongs to. Null for a file that was not read.
      - name: source_file
        data_type: varchar
        description: The path within the data folder, with `#Sheet` if it has several tables.
        constraints: [{type: not_null}]
      - name: row_count
        data_type: bigint
        description: All of its rows, with titles, headers and blank rows.
        constraints: [{type: not_null}]
      - name: loaded_count
        data_type: bigint
        description: Rows that the build uses.
        constraints: [{type: not_null}]
      - name: duplicate_count
        data_type: bigint
        description: Rows that a later file repeats or replaces.
        constraints: [{type: not_null}]
      - name: skipped_count
        data_type: bigint
        description: Rows that are not data, such as titles, totals and spots that did not air.
        constraints: [{type: not_null}]
      - name: rejected_count
        data_type: bigint
        description: Rows that could not be read, which `allow_rejected_rows` let pass.
        constraints: [{type: not_null}]
      - name: spend
        data_type: double
        description: The cost of a spot log's loaded rows. Null if it gives no costs.
      - name: stated_spend
        data_type: double
        description: The total that the log itself states, which may include spots that did not air.
      - name: notes
        data_type: varchar
        description: What was assumed in reading it, one statement a line.

  - name: fct_input_rows
    description: >
      One row for each file, disposition and reason, with the rows that it applies to.
    columns:
      - name: input
        data_type: varchar
        description: The input that the file belongs to.
        constraints: [{type: not_null}]
      - name: source_file
        data_type: varchar
        description: The path within the data folder, with `#Sheet` if it has several tables.
        constraints: [{type: not_null}]
      - name: disposition
        data_type: varchar
        description: One of `loaded`, `duplicate`, `skipped` and `rejected`.
        constraints: [{type: not_null}]
      - name: reason
        data_type: varchar
        description: Why. For a rejected row, the column, the value and the fix.
        constraints: [{type: not_null}]
      - name: row_count
        data_type: bigint
        description: How many rows.
        constraints: [{type: not_null}]
      - name: row_numbers
        data_type: varchar
        description: The rows as a spreadsheet numbers them, such as `2-5, 9`, up to 1,000 ranges.
        constraints: [{type: not_null}]
