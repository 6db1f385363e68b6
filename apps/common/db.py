"""The ORM, from async code. Django's own async methods share one thread and one connection, so we use a pool."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from apps.common.errors import TransientError

P = ParamSpec("P")
T = TypeVar("T")

CONNECTION_ERRORS = (InterfaceError, OperationalError)

_pool = ThreadPoolExecutor(settings.DATABASE_THREADS, thread_name_prefix="db")


def database_down() -> TransientError:
    return TransientError(
        "The database does not answer. Try again shortly.",
        ko="데이터베이스가 응답하지 않습니다. 잠시 후 다시 시도하세요.",
        code="database.unavailable",
    )


async def db(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run a short blocking function that uses the ORM. Long work belongs on a thread of its own."""

    def call() -> T:
        connection.close_if_unusable_or_obsolete()
        try:
            return function(*args, **kwargs)
        except CONNECTION_ERRORS as error:
            connection.close()
            raise database_down() from error

    return await asyncio.get_running_loop().run_in_executor(_pool, call)
