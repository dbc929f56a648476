seeds:
  - name: column_aliases
    description: >
      Headers that name one of our columns. Case, accents, spaces and punctuation do not matter,
      and of two matching headers the one listed first wins.
    config:
      column_types: {input: varchar, column: varchar, alias: varchar, vocabulary: varchar}
      quote_columns: true
    columns:
      - name: input
        description: The input, or `all` for each that has the column.
      - name: column
        description: Our column. `time` is the input's first date or time column.
      - name: alias
        description: The header.
      - name: vocabulary
        description: The language or tool that it comes from.
