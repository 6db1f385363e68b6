"""Password rules and hashing. Hashing is slow by design, so it has threads of its own and never delays a run."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils import translation

from apps.common.errors import UserError

_pool = ThreadPoolExecutor(2, thread_name_prefix="password")


def _complaint(password: str, language: str) -> str:
    with translation.override(language):
        try:
            validate_password(password)
        except ValidationError as error:
            return " ".join(error.messages)
    return ""


def hash_new_password(password: str) -> str:
    if complaint := _complaint(password, "en"):
        raise UserError(complaint, ko=_complaint(password, "ko"), code="password.weak", field="password")
    return make_password(password)


async def hash_off_loop(password: str) -> str:
    return await asyncio.wrap_future(_pool.submit(hash_new_password, password))


async def password_matches(password: str, hashed: str) -> bool:
    """Takes as long for an empty `hashed`, so the time does not tell whether an account exists."""
    return await asyncio.wrap_future(_pool.submit(check_password, password, hashed))
