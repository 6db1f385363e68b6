from typing import Any

from django.core.management.base import CommandError, CommandParser

from apps.accounts.audit import audit
from apps.accounts.management.base import AccountCommand, named_person
from apps.accounts.tokens import issue_token


class Command(AccountCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--label", default="command line", help="what the token is called on the account page")

    def handle(self, *, name: str, label: str, **_: Any) -> str:
        user = named_person(name)
        if not user.is_active:
            raise CommandError(f"The account “{user.username}” is deactivated. Reactivate it on the Team page.")
        audit(None, "token.create", name=label[:100], owner=user.username)
        return issue_token(user, label[:100])
