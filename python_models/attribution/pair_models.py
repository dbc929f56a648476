from typing import Any

import pyarrow as pa

from afterspot.attribution.pair_model import fit_pair_models


def model(dbt: Any, session: Any) -> pa.Table:
    pairs = dbt.ref("int_pair_features").order("response_number, airing_number")
    return fit_pair_models(pairs.df())
