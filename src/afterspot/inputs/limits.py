"""The most that the reader takes. docs/inputs.md lists these."""

FILE_BYTES = 50 * 2**30
WORKBOOK_UNPACKED_BYTES = 2**30
COLUMNS = 2_000
# Of one file, in forms that DuckDB cannot cast by itself.
CAREFUL_CELLS = 100_000_000
CAREFUL_ROWS = 20_000_000
SPAN_DAYS = 1_830
# Anything larger is read through a view, and is not copied.
COPIED_CELLS = 2_000_000
# The header must be within these first rows.
HEADER_ROWS = 100
