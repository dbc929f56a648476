import numpy as np
import pyarrow as pa
import pytest

from afterspot.impact import forest

OPTIONS = forest.ForestOptions(trees=30, depth=15)


def examples(individual_count):
    """Ads with a `reach` of wide bring 60 sessions and the rest 10. The last 20 are in groups."""
    rng = np.random.default_rng(1)
    count = individual_count + 20
    is_wide = np.arange(count) % 2 == 0
    is_individual = np.arange(count) < individual_count
    impact = np.where(is_individual, np.where(is_wide, 60, 10) + rng.normal(0, 3, count), 1e6)
    reach = [[("reach", "wide" if wide else "narrow")] for wide in is_wide]
    return pa.table(
        {"airing_id": [f"{number:04}" for number in range(count)], "brand": ["a"] * count}
        | {"is_individual": is_individual}
        | {"attributes": pa.array(reach, pa.map_(pa.string(), pa.string()))}
        | dict.fromkeys(forest.MEASURES, impact)
        | dict.fromkeys(forest.CATEGORIES, pa.nulls(count, pa.string()))
        | dict.fromkeys(forest.NUMBERS, pa.nulls(count, pa.float64()))
        | {"station": rng.choice(list("pqr"), count)}
    )


def test_the_forest_learns_from_individual_ads_alone():
    predictions = forest.predict_grouped_airings(examples(200), OPTIONS)

    assert predictions["net_impact"].to_pylist() == pytest.approx([60, 10] * 10, abs=3)


def test_row_order_changes_nothing():
    table = examples(60)

    backwards = table.take(np.arange(len(table))[::-1])

    assert forest.predict_grouped_airings(backwards, OPTIONS).equals(
        forest.predict_grouped_airings(table, OPTIONS)
    )


def test_too_few_individual_ads_give_no_predictions():
    assert len(forest.predict_grouped_airings(examples(29), OPTIONS)) == 0
    assert len(forest.predict_grouped_airings(examples(30), OPTIONS)) == 20
