from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from apps.common.forms import Text

Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$")
]


class ConnectionFields(BaseModel):
    """The kind's own fields, such as `base_url` and `api_key`, stand beside these."""

    model_config = ConfigDict(extra="allow", hide_input_in_errors=True)

    rate_limit: int | None = Field(None, ge=1, le=10**7, description="Calls a minute, across all workers.")


class NewConnection(ConnectionFields):
    name: Name
    kind: str


class ConnectionChanges(ConnectionFields):
    """Fields that are left out keep their values, secrets included. `null` restores a field's default."""

    name: Name | None = None
    kind: str | None = Field(None, description="Cannot be changed.")


class ConnectionOut(BaseModel):
    id: str
    name: str
    former_names: list[str] = Field(description="Workflows still reach it by these.")
    kind: str
    owner: str
    endpoint: str
    trusted: bool = Field(description="An admin chose its address, so it may be a private one.")
    rate_limit: int | None
    settings: dict[str, Any] = Field(description="All but the secrets. Empty for those who may only use it.")
    secrets_set: list[str]
    can_edit: bool
    can_manage: bool
    updated_at: datetime


class ConnectionKindOut(BaseModel):
    kind: str
    title: Text
    description: Text
    icon: str
    category: str
    form: dict[str, Any] = Field(description="The JSON schema of its fields.")


class ConnectionTestOut(BaseModel):
    ok: bool
    milliseconds: int
    detail: str | None = None
    suggestions: dict[str, list[str]] = Field({}, description="Values that it found for its fields, by field.")
    error: dict[str, Any] | None = None
