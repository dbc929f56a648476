"""CausalImpact's counterfactual, from either engine."""

from importlib.util import find_spec

from afterspot.errors import InputError
from afterspot.impact.windows import Forecast, Windows

ENGINES = ("exact", "tfp")
_TFP_MODULES = ("tensorflow", "tf_keras", "tensorflow_probability", "causalimpact")


def require_engine(engine: str) -> None:
    """Refuse an engine that cannot run here, without paying for its imports."""
    if engine not in ENGINES:
        raise InputError(f"engine is {engine!r}. Set it to 'exact' or 'tfp'.")
    if engine == "tfp" and not all(find_spec(module) for module in _TFP_MODULES):
        raise InputError(
            "engine is 'tfp', but tfp-causalimpact and TensorFlow are not installed. Install "
            "Afterspot with its [tfp] extra (in its folder: pip install '.[tfp]'), or set engine "
            "to 'exact', which fits the same model."
        )


def forecast(windows: Windows, engine: str, interval_level: float) -> Forecast:
    """Predict each window's post-period from its pre-period and its controls."""
    require_engine(engine)
    if engine == "tfp":
        from afterspot.impact.tfp import forecast_tfp

        return forecast_tfp(windows, interval_level)

    from afterspot.impact.exact.batch import forecast_exact

    return forecast_exact(windows, interval_level)
