from typing import Any

import pyarrow as pa

from afterspot.bridge import read_settings
from afterspot.targeting.tables import match_stations


def model(dbt: Any, session: Any) -> pa.Table:
    models = {
        "demographics": dbt.ref("demographics"),
        "cell_sums": dbt.ref("cell_sums"),
        "published_profiles": dbt.ref("published_profiles"),
        "int_cell_members": dbt.ref("int_cell_members"),
        "int_keyed_airtime": dbt.ref("int_keyed_airtime"),
        "int_customers": dbt.ref("int_customers"),
        "int_customer_demographics": dbt.ref("int_customer_demographics"),
    }
    settings = read_settings(dbt.ref("settings"))
    return match_stations(session.cursor(), models, settings.interval_level)
