"""Turns the targeting models into arrays, and the matches back into a table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from scipy.special import ndtri

from afterspot.targeting.catalogue import sampled_rows
from afterspot.targeting.cells import NONE, Cells, add_up, mean_of_known, read_cells
from afterspot.targeting.directions import Evidence
from afterspot.targeting.matching import Match, Matcher
from afterspot.targeting.profiles import slot_groups, used_demographics
from afterspot.targeting.scores import Audiences, shrink
from afterspot.targeting.sums import as_matrix
from afterspot.targeting.taste import Spread

REASON_COUNT = 5
REASON = pa.struct([("position", pa.int32()), ("share", pa.float64())])
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("brand", "station", "slot_type", "slot", "method")),
        *((name, pa.float64()) for name in ("disparity", "match_score", "match_score_sd")),
        ("margin", pa.float64()),
        *((name, pa.int64()) for name in ("buyer_count", "sample_size")),
        ("is_supplied", pa.bool_()),
        ("reasons", pa.list_(REASON)),
        ("design", pa.string()),
        *((name, pa.float64()) for name in ("held_out_disparity", "held_out_score")),
        ("held_out_sample_size", pa.int64()),
        ("is_held_out_shown", pa.bool_()),
    ]
)


@dataclass(frozen=True)
class _Profiles:
    labels: pd.DataFrame
    z: np.ndarray
    counts: np.ndarray

    def of(self, kind: str, **wanted: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The z-scores and counts of the wanted profiles, in order: NaN and 0 where hidden."""
        rows = self.labels[self.labels["profile_type"] == kind]
        row_of = dict(zip(zip(*(rows[name] for name in wanted)), rows.index))  # noqa: B905
        found = np.array([row_of.get(key, -1) for key in zip(*wanted.values(), strict=True)], int)
        is_found = found[:, None] >= 0
        return np.where(is_found, self.z[found], np.nan), self.counts[found] * is_found


def match_stations(
    connection: DuckDBPyConnection, models: dict[str, DuckDBPyRelation], interval_level: float
) -> pa.Table:
    """Return a row per brand and station, and per brand and station's program or daypart."""
    published = models["published_profiles"].to_arrow_table()
    if published.num_rows == 0:
        return SCHEMA.empty_table()
    demographics = used_demographics(models["demographics"])
    width = demographics.num_rows
    profiles = _Profiles(
        published.select(["profile_type", "brand", "station", "slot"]).to_pandas(),
        (as_matrix(published["means"], width) - demographics["mean"].to_numpy())
        / demographics["sd"].to_numpy(),
        as_matrix(published["counts"], width),
    )
    del published
    matcher = Matcher(_read_evidence(connection, models, demographics, profiles))
    slots = [_Slots(kind, matcher, profiles) for kind in ("program", "daypart")]
    frames = []
    for index, brand in enumerate(matcher.evidence.cells.brand_names):
        if match := matcher.match(index):
            rows = [_station_rows(matcher, match, index), *(s.rows(match, index) for s in slots)]
            labels = {"brand": brand, "method": match.method, "buyer_count": match.buyer_count}
            frames += [frame.assign(**labels).dropna(subset="match_score") for frame in rows]
    tables = [SCHEMA.empty_table()]
    for frame in frames:
        frame["margin"] = ndtri((1 + interval_level) / 2) * frame["match_score_sd"]
        given = pa.schema(field for field in SCHEMA if field.name in frame)
        tables.append(pa.Table.from_pandas(frame, given, preserve_index=False))
    return pa.concat_tables(tables, promote_options="default")


def _read_evidence(
    connection: DuckDBPyConnection,
    models: dict[str, DuckDBPyRelation],
    demographics: pa.Table,
    profiles: _Profiles,
) -> Evidence:
    stations = profiles.labels["station"].dropna().unique().tolist()
    cells = read_cells(models["cell_sums"].to_arrow_table(), demographics.num_rows, stations)
    # A demographic that the population lacks has no gap to measure against it.
    in_population = demographics["reference"].to_numpy() == "population"
    scored = in_population if in_population.any() else ~in_population
    audiences, sizes = profiles.of("audience", station=cells.station_names)
    return Evidence(
        cells,
        Audiences(audiences, sizes.max(axis=1)),
        Spread.of(_sample_within_brands(connection, models, cells, scored)),
        scored,
        demographics["reference_count"].to_numpy()[scored].mean() if in_population.any() else None,
        profiles.of("brand", brand=cells.brand_names)[0],
        *profiles.of("station", station=cells.station_names),
        _airtime(models["int_keyed_airtime"], cells),
    )


def _airtime(keyed_airtime: DuckDBPyRelation, cells: Cells) -> np.ndarray:
    table = keyed_airtime.df().pivot(index="brand", columns="station", values="airtime")
    return table.reindex(index=cells.brand_names, columns=cells.station_names).to_numpy(float)


def _sample_within_brands(
    connection: DuckDBPyConnection,
    models: dict[str, DuckDBPyRelation],
    cells: Cells,
    scored: np.ndarray,
) -> np.ndarray:
    """A sample of customers' z-scores, each less the mean of those who bought the same brands."""
    columns = ", ".join(f"z_{position}" for position in np.flatnonzero(scored))
    sample = connection.sql(
        f"select cell, {columns} from ({models['int_customer_demographics'].sql_query()})"
        f" inner join (from ({models['int_cell_members'].sql_query()}) where is_first"
        f" and customer_row in ({sampled_rows(models['int_customers'])})) using (customer_row)"
    ).to_arrow_table()
    kind = np.where(cells.is_first, cells.kind, NONE)
    sums, counts = (add_up(values, kind, kind.max() + 1) for values in (cells.sums, cells.counts))
    overall = sums.sum(axis=0) / counts.sum(axis=0)
    # A rare set of brands has too few buyers to have a mean of its own.
    centres = np.where(counts >= 30, sums / np.maximum(counts, 1), overall)[:, scored]
    z = np.column_stack([column.to_numpy() for column in sample.columns[1:]])
    return z - centres[cells.kind[sample["cell"].to_numpy()]]


def _station_rows(matcher: Matcher, match: Match, brand: int) -> pd.DataFrame:
    given = matcher.evidence
    rows = {
        "station": given.cells.station_names,
        "disparity": match.disparity,
        "match_score": match.scores.value,
        "match_score_sd": np.sqrt(match.scores.variance),
        "sample_size": matcher.cohorts.linked_counts,
        "is_supplied": np.isfinite(given.audiences.z[:, given.scored]).any(axis=1),
        "reasons": _reasons(given, match, brand),
    }
    if held_out := match.held_out:
        rows |= {
            "design": held_out.design,
            "held_out_disparity": held_out.disparity,
            "held_out_score": held_out.score,
            "held_out_sample_size": held_out.sample_sizes,
            "is_held_out_shown": held_out.is_shown,
        }
    return pd.DataFrame(rows)


def _reasons(given: Evidence, match: Match, brand: int) -> list[list[tuple[int, float]]]:
    """The demographics that move each station's score most, from published profiles alone."""
    stations = given.published_stations[:, given.scored], given.audiences.z[:, given.scored]
    if match.weights is None:
        parts = [-((z - given.published_brands[brand, given.scored]) ** 2) for z in stations]
    else:
        parts = [z * match.weights for z in stations]
    linked, supplied = (part - mean_of_known(part, axis=0) for part in parts)
    pulls = np.nan_to_num(np.where(np.isnan(linked), supplied, linked))
    shares = (pulls / np.maximum(np.abs(pulls).sum(axis=1, keepdims=True), 1e-300)).round(3)
    positions = np.flatnonzero(given.scored)
    strongest = np.argsort(-np.abs(shares), axis=1, kind="stable")[:, :REASON_COUNT]
    return [
        [(positions[column], share[column]) for column in columns if share[column]]
        for share, columns in zip(shares, strongest, strict=True)
    ]


class _Slots:
    """Scores programs or dayparts: the station's score, plus a shrunken difference from it."""

    def __init__(self, kind: str, matcher: Matcher, profiles: _Profiles) -> None:
        self.kind, self.matcher = kind, matcher
        given, cells = matcher.evidence, matcher.evidence.cells
        group, labels = slot_groups(kind, cells)
        z, counts = profiles.of(kind, **labels)
        is_shown = counts[:, given.scored].sum(axis=1) > 0
        self.labels = pd.DataFrame(labels, dtype=object)[is_shown]
        self.z, self.sizes = z[is_shown], counts[is_shown].max(axis=1)
        self.station = pd.Index(cells.station_names).get_indexer(self.labels["station"])
        self.station_sizes = given.published_station_counts.max(axis=1)[self.station]
        self.gaps = np.nan_to_num(self.z - given.published_stations[self.station])[:, given.scored]
        buyers = np.column_stack([cells.bought * cells.customers[:, None], cells.customers])
        of_slot = add_up(buyers, group, len(is_shown))[is_shown]
        of_station = add_up(buyers, cells.station, len(cells.station_names))[self.station]
        self.brand_mix_gaps = (of_slot / of_slot[:, -1:] - of_station / of_station[:, -1:])[:, :-1]

    def rows(self, match: Match, brand: int) -> pd.DataFrame:
        given = self.matcher.evidence
        score, variance = match.scores.value[self.station], match.scores.variance[self.station]
        is_part = self.sizes < self.station_sizes
        if match.weights is not None and match.scores.brand_effects is not None and is_part.any():
            gaps = self.gaps @ match.weights - self.brand_mix_gaps @ match.scores.brand_effects
            noise = match.weights @ given.spread.noise @ match.weights
            noise = noise * (1 / self.sizes - 1 / self.station_sizes)
            shift, doubt = shrink(gaps[is_part], noise[is_part])
            score[is_part] += shift
            variance[is_part] += doubt
        return self.labels.assign(
            slot_type=self.kind,
            disparity=self.matcher.disparity.between(given.published_brands[brand], self.z),
            match_score=score,
            match_score_sd=np.sqrt(variance),
            sample_size=self.sizes,
        )
