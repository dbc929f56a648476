"""The `inputs` setting: how to read each input."""

from pydantic import BaseModel, ConfigDict


class InputSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    columns: dict[str, str] = {}
    table: str | None = None
