"""What every app's API is built from."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import ninja
from django.http import HttpResponse
from pydantic import BaseModel, ConfigDict

from apps.common import exact_json
from apps.common.db import db

T = TypeVar("T")


class Router(ninja.Router):
    """A router whose plain `def` views run on the database threads.

    The result is serialised on the event loop, so return schemas or dicts, never lazy ORM objects.
    """

    def add_api_operation(self, path: str, methods: list[str], view_func: Callable[..., Any], **options: Any) -> None:
        view = view_func
        if not inspect.iscoroutinefunction(view_func):

            @functools.wraps(view_func)
            async def view(*args: Any, **kwargs: Any) -> Any:
                return await db(view_func, *args, **kwargs)

        super().add_api_operation(path, methods, view, **{**options, "by_alias": True})


def json_response(value: Any, status: int = 200) -> HttpResponse:
    """For data that already has its schema's shape, and need not be validated again."""
    return HttpResponse(exact_json.dump_bytes(value), status=status, content_type="application/json")


class Body(BaseModel):
    """A request body. A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid")


class Page(BaseModel, Generic[T]):
    """Pass `next` back as `?cursor=` for the following page."""

    items: list[T]
    next: str | None = None
