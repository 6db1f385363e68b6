from typing import Any

from django.db import models

from apps.common import exact_json
from apps.common.ids import new_id


class ExactJSONField(models.Field):
    """Plain data stored as text, since the databases' JSON types round numbers, reorder keys or refuse NUL."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else exact_json.loads(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else exact_json.dumps(value)


def id_field() -> "models.CharField[str, str]":
    return models.CharField(primary_key=True, max_length=32, default=new_id, editable=False)
