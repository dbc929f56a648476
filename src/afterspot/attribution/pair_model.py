"""The paper's logistic regression: is this airing the one that this keyed response answers?"""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

FEATURES = [
    "log_lag_density",
    "market_match",
    "market_mismatch",
    "market_unknown",
    "log_audience",
    "demographic_distance",
]
FEWEST_RESPONSES = 20
CALIBRATION_BINS = 10
COUNTS = ("training_responses", "held_out_responses", "held_out_pairs")
SCORES = ("accuracy", "latest_airing_accuracy", "log_loss", "base_rate_log_loss")
COEFFICIENT = pa.struct(
    {"feature": pa.string(), "coefficient": pa.float64(), "standardised_coefficient": pa.float64()}
)
CALIBRATION_BIN = pa.struct(
    {
        "probability_from": pa.float64(),
        "pair_count": pa.int64(),
        "mean_probability": pa.float64(),
        "observed_share": pa.float64(),
    }
)
SCHEMA = pa.schema(
    {"brand": pa.string(), "status": pa.string()}
    | dict.fromkeys(COUNTS, pa.int64())
    | dict.fromkeys((*SCORES, "calibration_error"), pa.float64())
    | {"coefficients": pa.list_(COEFFICIENT), "calibration": pa.list_(CALIBRATION_BIN)}
)


def fit_pair_models(pairs: pd.DataFrame) -> pa.Table:
    """Fit and score each brand. A response's pairs must be in the order of their airings."""
    rows = [{"brand": brand} | _fit(own) for brand, own in pairs.groupby("brand")]
    return pa.Table.from_pylist(rows, SCHEMA)


def _fit(pairs: pd.DataFrame) -> dict[str, Any]:
    from sklearn.linear_model import LogisticRegression

    training, held_out = pairs[~pairs["is_held_out"]], pairs[pairs["is_held_out"]]
    sizes = (training["is_cause"].sum(), held_out["is_cause"].sum(), len(held_out))
    counts = dict(zip(COUNTS, sizes, strict=True))
    if min(sizes) < FEWEST_RESPONSES:
        return counts | {"status": "too_few_keyed_responses"}
    if training["is_cause"].all():
        return counts | {"status": "no_rival_airings"}

    values = training[FEATURES].astype(float)
    means, spreads = values.mean(), values.std()
    used = [name for name in FEATURES if spreads[name] > 1e-9] or FEATURES[:1]
    means, spreads = means[used], spreads[used].clip(1e-9)

    def standardised(rows: pd.DataFrame) -> np.ndarray:
        return ((rows[used].astype(float) - means) / spreads).fillna(0).to_numpy()

    model = LogisticRegression(solver="newton-cholesky")
    model.fit(standardised(training), training["is_cause"])
    held_out = held_out.assign(probability=model.predict_proba(standardised(held_out))[:, 1])
    slopes = model.coef_[0] / spreads
    intercept = ("intercept", model.intercept_[0] - slopes @ means, None)
    coefficients = [intercept, *zip(used, slopes, model.coef_[0], strict=True)]
    scores = _score(held_out, training["is_cause"].mean())
    return counts | scores | {"status": "ok", "coefficients": coefficients}


def _score(held_out: pd.DataFrame, base_rate: float) -> dict[str, Any]:
    from sklearn.metrics import log_loss

    is_cause, probability = held_out["is_cause"], held_out["probability"]
    by_response = held_out.groupby("response_number")
    tenth = (probability * CALIBRATION_BINS).astype(int).clip(upper=CALIBRATION_BINS - 1)
    bins = held_out.groupby(tenth / CALIBRATION_BINS).agg(
        pairs=("is_cause", "size"), said=("probability", "mean"), seen=("is_cause", "mean")
    )
    return {
        "accuracy": is_cause[by_response["probability"].idxmax()].mean(),
        "latest_airing_accuracy": by_response["is_cause"].last().mean(),
        "log_loss": log_loss(is_cause, probability, labels=[False, True]),
        "base_rate_log_loss": log_loss(is_cause, [base_rate] * len(is_cause), labels=[False, True]),
        "calibration_error": np.average((bins["said"] - bins["seen"]).abs(), weights=bins["pairs"]),
        "calibration": list(bins.itertuples(name=None)),
    }
