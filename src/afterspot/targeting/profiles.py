"""The profiles that may be published: of brands, stations, and their programs and dayparts."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation

from afterspot.targeting import MIN_CUSTOMERS, privacy
from afterspot.targeting.cells import NONE, Cells, add_up, group_by, means, read_cells
from afterspot.targeting.sums import as_lists

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("profile_type", "brand", "station", "slot")),
        ("counts", pa.list_(pa.int32())),
        ("means", pa.list_(pa.float64())),
        ("z_scores", pa.list_(pa.float64())),
    ]
)


class _Scale:
    """Turns the z-scores that were summed into published means and z-scores."""

    def __init__(self, demographics: pa.Table, everyone: np.ndarray) -> None:
        self.mean, self.sd = (demographics[name].to_numpy() for name in ("mean", "sd"))
        # A reference made of customers must leave out the same few as the profiles do.
        is_own = demographics["reference"].to_numpy() == "customers"
        self.published_mean = self.mean + self.sd * np.where(is_own, np.nan_to_num(everyone), 0)
        flag_variance = self.published_mean * (1 - self.published_mean)
        is_flag = is_own & (demographics["kind"].to_numpy() != "number")
        self.published_sd = np.where(is_flag, np.sqrt(np.maximum(flag_variance, 1e-6)), self.sd)

    def rows(self, kind: str, z: np.ndarray, counts: np.ndarray, **labels: list[str]) -> pa.Table:
        mean = self.mean + self.sd * z
        columns = {"profile_type": [kind] * len(z)}
        columns |= {name: labels.get(name, pa.nulls(len(z))) for name in SCHEMA.names[1:4]}
        columns["counts"] = as_lists(np.where(np.isnan(z), 0, counts).astype(np.int32))
        columns["means"] = as_lists(mean)
        columns["z_scores"] = as_lists((mean - self.published_mean) / self.published_sd)
        return pa.table(columns, SCHEMA).filter(pa.array(np.isfinite(z).any(axis=1)))


def used_demographics(catalogue: DuckDBPyRelation) -> pa.Table:
    return catalogue.filter("position is not null").order("position").to_arrow_table()


def publish_profiles(
    catalogue: DuckDBPyRelation, cell_sums: DuckDBPyRelation, audiences: DuckDBPyRelation
) -> pa.Table:
    """Return a row per profile, with lists by position. A count of 0 marks a hidden value."""
    demographics = used_demographics(catalogue)
    if demographics.num_rows == 0:
        return SCHEMA.empty_table()
    cells = read_cells(cell_sums.to_arrow_table(), demographics.num_rows, [])
    levels = privacy.publishable_levels(cells)
    sums, counts = (values * (levels >= privacy.BRAND) for values in (cells.sums, cells.counts))
    scale = _Scale(demographics, means(sums.sum(axis=0, dtype=float), counts.sum(axis=0)))
    brand_sums, brand_counts = (cells.bought.T.astype(float) @ values for values in (sums, counts))
    return pa.concat_tables(
        [
            scale.rows(
                "brand", means(brand_sums, brand_counts), brand_counts, brand=cells.brand_names
            ),
            *(
                _linked_rows(kind, cells, levels, scale)
                for kind in ("station", "program", "daypart")
            ),
            _audience_rows(demographics, audiences, scale),
        ]
    )


def slot_groups(kind: str, cells: Cells) -> tuple[np.ndarray, dict[str, list[str]]]:
    """Return each cell's station, program or daypart, and the labels of those groups."""
    slot, names = {
        "station": (np.zeros_like(cells.station), []),
        "program": (cells.program, cells.program_names),
        "daypart": (cells.daypart, cells.daypart_names),
    }[kind]
    group, keys = group_by(np.where(cells.is_first, cells.station, NONE), slot)
    labels = {"station": [cells.station_names[index] for index in keys[:, 0]]}
    if kind != "station":
        labels["slot"] = [names[index] for index in keys[:, 1]]
    return group, labels


def _linked_rows(kind: str, cells: Cells, levels: np.ndarray, scale: _Scale) -> pa.Table:
    group, labels = slot_groups(kind, cells)
    level = {"station": privacy.STATION, "program": privacy.PROGRAM, "daypart": privacy.DAYPART}
    sums, counts = (
        add_up(values * (levels >= level[kind]), group, len(labels["station"]))
        for values in (cells.sums, cells.counts)
    )
    return scale.rows(kind, means(sums, counts), counts, **labels)


def _audience_rows(demographics: pa.Table, audiences: DuckDBPyRelation, scale: _Scale) -> pa.Table:
    values = ", ".join(
        f"{sql or 'null::double'} as value_{position}"
        for position, sql in enumerate(demographics["audience_sql"].to_pylist())
    )
    given = (
        audiences.set_alias("audiences")
        .filter(f"coalesce(audience_size >= {MIN_CUSTOMERS}, true)")
        .select(f"station, least(coalesce(audience_size, 0), 2e9) as audience_size, {values}")
        .order("station")
        .to_arrow_table()
    )
    audience_means = np.column_stack([column.to_numpy() for column in given.columns[2:]])
    sizes = pc.round(given["audience_size"]).to_numpy()[:, None]
    z = (audience_means - scale.mean) / scale.sd
    return scale.rows("audience", z, sizes, station=given["station"].to_pylist())
