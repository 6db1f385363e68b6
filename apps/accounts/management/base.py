from typing import Any

from django.core.management.base import BaseCommand, CommandError

from apps.accounts.models import User
from apps.accounts.people import find_person
from apps.common.errors import UserError
from apps.common.migrating import ensure_migrated


class AccountCommand(BaseCommand):
    """A command that also works on a home that was never served."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        ensure_migrated()
        try:
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(error.message) from None


def named_person(name: str) -> User:
    if user := find_person(name):
        return user
    raise CommandError(f"There is no user “{name}”. Make one with: xgen user add NAME --role ROLE")
