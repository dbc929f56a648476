"""Lists the demographics: which columns hold them, and each one's reference mean and spread."""

from dataclasses import asdict, dataclass, replace

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from afterspot.errors import InputError
from afterspot.targeting import MIN_CUSTOMERS
from afterspot.targeting.columns import Reading, SourceColumn, plain_name, read_column

SAMPLE_SIZE = 20_000
MAX_DEMOGRAPHICS = 5_000
NOT_DEMOGRAPHICS = {"customer_row", "postal_code", "source_file", "source_row"}
INPUT_OF_TABLE = {"people": "customers", "areas": "areas"}
SCHEMA = pa.schema(
    [
        ("position", pa.int32()),
        *((name, pa.string()) for name in ("input", "header", "demographic", "kind", "category")),
        *((name, pa.string()) for name in ("other_category", "status", "reference", "z_sql")),
        ("audience_sql", pa.string()),
        ("known_count", pa.int64()),
        ("reference_count", pa.int64()),
        ("mean", pa.float64()),
        ("sd", pa.float64()),
    ]
)


@dataclass(frozen=True)
class Entry:
    """A demographic, or a column that is left out."""

    input: str
    header: str
    status: str
    demographic: str | None = None
    kind: str | None = None
    category: str | None = None
    other_category: str | None = None
    position: int | None = None
    reference: str | None = None
    z_sql: str | None = None
    audience_sql: str | None = None
    known_count: int | None = None
    reference_count: int | None = None
    mean: float | None = None
    sd: float | None = None

    @property
    def column_name(self) -> str:
        """The plain name of the column that holds this demographic in another input."""
        return plain_name(self.header if self.category else self.demographic or "")

    @property
    def share_names(self) -> list[str]:
        """The plain names of columns that would hold the shares of its category and the other."""
        categories = filter(None, (self.category, self.other_category))
        return [plain_name(self.header + category) for category in categories]


@dataclass(frozen=True)
class Moments:
    count: int = 0
    mean: float = 0.0
    sd: float = 0.0

    @property
    def is_usable(self) -> bool:
        return self.count >= MIN_CUSTOMERS and self.sd > 1e-12 * abs(self.mean)


def source_columns(relation: DuckDBPyRelation, table: str, *skipped: str) -> list[SourceColumn]:
    return [
        SourceColumn(table, header, str(sql_type))
        for header, sql_type in zip(relation.columns, relation.types, strict=True)
        if header not in NOT_DEMOGRAPHICS and header not in skipped
    ]


def sampled_rows(customer_ids: DuckDBPyRelation) -> str:
    """The SQL for a sample of customers that does not depend on the order of their rows."""
    return (
        f"select customer_row from ({customer_ids.sql_query()})"
        f" order by hash(customer_id), listed_brand limit {SAMPLE_SIZE}"
    )


def list_demographics(
    connection: DuckDBPyConnection,
    customers: DuckDBPyRelation,
    customer_ids: DuckDBPyRelation,
    areas: DuckDBPyRelation,
    population: DuckDBPyRelation,
    audiences: DuckDBPyRelation,
) -> pa.Table:
    """Return a row for each demographic and for each column that is left out."""
    columns = source_columns(customers, "people", "customer_id", "brand")
    columns += source_columns(areas, "areas")
    sampled = {plain_name(c.header): c for c in source_columns(population, "people")}
    supplied = {
        plain_name(c.header): c
        for c in source_columns(audiences, "audiences", "station", "audience_size")
    }
    if not columns:
        return _table(_account_of_others([], sampled, supplied))
    ids = f"select customer_row from ({customer_ids.sql_query()})"
    enriched = _enriched(customers, areas)
    selected = ", ".join(c.number_sql if c.is_numeric else c.text_sql for c in columns)
    sample = connection.sql(
        f"select {selected} from {enriched}"
        f" where people.customer_row in ({sampled_rows(customer_ids)})"
    ).to_arrow_table()
    own_headers = {column.header for column in columns if column.table == "people"}
    entries = [
        (column, entry)
        for column, values in zip(columns, sample.columns, strict=True)
        for entry in _entries(column, read_column(column, values.to_pandas()), own_headers)
    ]
    used = [(column, entry) for column, entry in entries if entry.status == "used"]
    if len(used) > MAX_DEMOGRAPHICS:
        raise InputError(
            f"customers and areas hold {len(used):,} demographics, counting each category as one."
            f" The limit is {MAX_DEMOGRAPHICS:,}: remove some columns."
        )
    rows = _standardised(
        used,
        _moments(connection, f"{enriched} where people.customer_row in ({ids})", used),
        _population_moments(connection, _enriched(population, areas), sampled, used),
    )
    rows = [replace(row, audience_sql=_audience_sql(row, supplied)) for row in rows]
    rows += _account_of_others(rows, sampled, supplied)
    return _table(rows + [entry for _, entry in entries if entry.status != "used"])


def _table(rows: list[Entry]) -> pa.Table:
    return pa.Table.from_pylist([asdict(row) for row in rows], SCHEMA)


def _enriched(people: DuckDBPyRelation, areas: DuckDBPyRelation) -> str:
    joined = "people.postal_code::varchar = areas.postal_code"
    return (
        f"({people.sql_query()}) as people left join ({areas.sql_query()}) as areas"
        f" on {joined if 'postal_code' in people.columns else 'false'}"
    )


def _entries(column: SourceColumn, reading: Reading, own_headers: set[str]) -> list[Entry]:
    entry = Entry(INPUT_OF_TABLE[column.table], column.header, reading.status, kind=reading.kind)
    if reading.status != "used":
        return [entry]
    name = column.header
    if column.table == "areas" and name in own_headers:
        name += " (area)"
    if reading.kind != "category":
        return [replace(entry, demographic=name)]
    categories = list(reading.categories)
    # Of two categories, the second would only repeat the first and double its weight.
    other = categories.pop() if len(categories) == 2 else None
    return [
        replace(entry, demographic=f"{name}={category}", category=category, other_category=other)
        for category in categories
    ]


def _moments(
    connection: DuckDBPyConnection, source: str, used: list[tuple[SourceColumn, Entry]]
) -> list[Moments]:
    if not used:
        return []
    values = ", ".join(
        f"{column.value_sql(entry.kind or '', entry.category)} as value_{index}"
        for index, (column, entry) in enumerate(used)
    )
    found = connection.sql(
        "select count(columns(*)), avg(columns(*)), stddev_pop(columns(*))"
        f" from (select {values} from {source})"
    ).fetchall()
    counts, means, sds = np.array(found, object).reshape(3, len(used))
    # Rounding hides the last digits, which change with the order of the rows.
    return [
        Moments(count, float(f"{mean or 0:.9g}"), float(f"{sd or 0:.7g}"))
        for count, mean, sd in zip(counts, means, sds, strict=True)
    ]


def _population_moments(
    connection: DuckDBPyConnection,
    population: str,
    given: dict[str, SourceColumn],
    used: list[tuple[SourceColumn, Entry]],
) -> dict[Entry, Moments]:
    shared = []
    for column, entry in used:
        if entry.column_name in given:
            shared.append((given[entry.column_name], entry))
        elif column.table == "areas":
            shared.append((column, entry))
    moments = _moments(connection, population, shared)
    return {entry: found for (_, entry), found in zip(shared, moments, strict=True)}


def _standardised(
    used: list[tuple[SourceColumn, Entry]],
    of_customers: list[Moments],
    of_population: dict[Entry, Moments],
) -> list[Entry]:
    rows, position = [], 0
    # Sorted, so that nothing depends on the order of the user's columns.
    for (column, entry), own in sorted(
        zip(used, of_customers, strict=True), key=lambda pair: pair[0][1].demographic or ""
    ):
        reference, name = of_population.get(entry, Moments()), "population"
        if not reference.is_usable:
            reference, name = own, "customers"
        if own.count < MIN_CUSTOMERS or not reference.is_usable:
            status = "too_few_values" if own.count < MIN_CUSTOMERS else "constant"
            rows.append(replace(entry, status=status, demographic=None))
            continue
        value = column.value_sql(entry.kind or "", entry.category)
        rows.append(
            replace(
                entry,
                position=position,
                reference=name,
                z_sql=f"((({value}) - ({reference.mean:.17e})) * {1 / reference.sd:.17e})::float",
                known_count=own.count,
                reference_count=reference.count,
                mean=reference.mean,
                sd=reference.sd,
            )
        )
        position += 1
    return rows


def _audience_sql(entry: Entry, supplied: dict[str, SourceColumn]) -> str | None:
    """The SQL for a demographic's mean in `station_profiles`. A share may be a percentage."""
    if entry.status != "used":
        return None
    for index, name in enumerate(entry.share_names or [entry.column_name]):
        if name in supplied:
            value = supplied[name].value_sql("number" if entry.kind == "number" else "yes_no", None)
            if entry.kind == "number":
                return value
            has_sign = f"contains({supplied[name].text_sql}, '%')"
            share = f"({value}) / if(bool_or(({value}) > 1 or {has_sign}) over (), 100, 1)"
            return f"1 - {share}" if index else share
    return None


def _account_of_others(
    rows: list[Entry], sampled: dict[str, SourceColumn], supplied: dict[str, SourceColumn]
) -> list[Entry]:
    """Say which columns of `population` and `station_profiles` match a demographic."""
    used = [row for row in rows if row.status == "used"]
    matched = {
        "population": {row.column_name for row in used if row.reference == "population"},
        "station_profiles": {name for row in used for name in row.share_names or [row.column_name]},
    }
    return [
        Entry(input_name, column.header, "used" if name in matched[input_name] else "unmatched")
        for input_name, columns in (("population", sampled), ("station_profiles", supplied))
        for name, column in columns.items()
    ]
