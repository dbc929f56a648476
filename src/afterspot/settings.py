"""Merges and checks the settings. Their defaults are the vars of dbt_project.yml."""

import difflib
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic_core import ErrorDetails

from afterspot import PROJECT_DIR
from afterspot.errors import InputError
from afterspot.inputs.settings import InputSettings, checked_zone

SETTINGS_FILE = "afterspot.yml"

# Strict, so that `true` is never taken for the number 1.
Whole = Annotated[int, Field(strict=True)]
Real = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    data_dir: Path | None
    timezone: str | None
    inputs: dict[str, InputSettings]
    allow_rejected_rows: bool
    interval_level: Real = Field(ge=0.5, le=0.999)
    memory_limit: str | None = Field(pattern=r"(?i)^(0\.)?[1-9]\d*(\.\d+)? ?[MG]i?B$")
    scheduler: str | None

    control_channels: list[str]
    target_cost_per_lift: Real | None = Field(gt=0)

    engine: Literal["exact", "tfp"]
    bin_s: Literal[5, 10, 15, 20, 30, 60]
    impact_duration_s: Whole = Field(ge=60, le=1800)
    correlation_threshold: Real = Field(ge=0, le=1)
    control_limit: Whole = Field(ge=0, le=15)
    forest_trees: Whole = Field(ge=1, le=5000)
    forest_depth: Whole = Field(ge=1, le=100)

    min_response_lag_s: Whole = Field(ge=0, le=3600)
    max_response_lag_s: Whole = Field(ge=60, le=86400)
    vigilance: Real = Field(gt=0)

    geo_control_count: Whole = Field(ge=1)

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str | None) -> str | None:
        return checked_zone(name)

    @field_validator("max_response_lag_s")
    @classmethod
    def _is_after_the_minimum(cls, seconds: int, info: Any) -> int:
        if seconds <= info.data.get("min_response_lag_s", 0):
            raise ValueError("it must be greater than min_response_lag_s")
        return seconds


def folder_settings(data_dir: Path, **overrides: Any) -> Settings:
    """Return the settings that a build of `data_dir` would use."""
    defaults = yaml.safe_load((PROJECT_DIR / "dbt_project.yml").read_bytes())["vars"]
    return resolve_settings(defaults, {"data_dir": data_dir, **overrides})


def resolve_settings(project_vars: dict[str, Any], command_line_vars: dict[str, Any]) -> Settings:
    """Lay the data folder's afterspot.yml over the project's vars, and the command line over it."""
    given = _checked(project_vars | command_line_vars, "dbt vars")
    if (project_vars | command_line_vars)["data_dir"] == "":
        raise InputError("data_dir is empty. Name the folder that holds your files.")
    data_dir = given.data_dir
    if data_dir is None:
        if any(source.table for source in given.inputs.values()):
            return given
        from afterspot.simulate.demo import demo_dir

        data_dir = demo_dir()
    data_dir = data_dir.expanduser().resolve()
    if not data_dir.is_dir():
        raise InputError(f"data_dir {data_dir} is not a folder.")
    path = data_dir / SETTINGS_FILE
    merged = project_vars | _read_settings_file(path) | command_line_vars | {"data_dir": data_dir}
    return _checked(merged, str(path))


class _UniqueKeyLoader(yaml.SafeLoader):
    """YAML would silently keep the last of a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [str(key.value) for key, _ in node.value]
        for key in keys:
            if keys.count(key) > 1:
                raise ValueError(f"`{key}` is given twice. Merge the two.")
        return super().construct_mapping(node, deep)


def _read_settings_file(path: Path) -> dict[str, Any]:
    if not path.exists():
        if path.with_suffix(".yaml").exists():
            raise InputError(f"{path.with_suffix('.yaml')}: rename it to {SETTINGS_FILE}.")
        return {}
    try:
        with path.open("rb") as stream:
            values = yaml.load(stream, _UniqueKeyLoader) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} must hold `setting: value` lines.")
    if "data_dir" in values:
        raise InputError(f"{path}: remove `data_dir`, which is the folder that holds this file.")
    # A known key with nothing after it, as when its lines are commented out, keeps its default.
    return {
        name: value
        for name, value in values.items()
        if value is not None or name not in Settings.model_fields
    }


def _checked(values: dict[str, Any], origin: str) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        problems = (f"{origin}: {_describe(problem)}" for problem in error.errors())
        raise InputError("\n".join(problems)) from None


def _describe(problem: ErrorDetails) -> str:
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        near = difflib.get_close_matches(name, Settings.model_fields, n=1)
        return f"unknown setting `{name}`." + (f" Did you mean `{near[0]}`?" if near else "")
    cause = problem["msg"].removeprefix("Value error, ")
    return f"setting `{name}` cannot be {problem['input']!r}: {cause[0].lower()}{cause[1:]}."
