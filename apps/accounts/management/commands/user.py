import sys
from getpass import getpass
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from apps.accounts.audit import audit
from apps.accounts.links import make_link
from apps.accounts.management.base import AccountCommand, named_person
from apps.accounts.models import Link, User
from apps.accounts.passwords import hash_new_password
from apps.accounts.people import add_person, people, store_password
from apps.accounts.throttling import forgive


class Command(AccountCommand):
    help = "Add and list users, and set their passwords."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="make an account with no password yet")
        add.add_argument("--role", choices=User.Role.values, required=True)
        password = actions.add_parser("password", help="set a password, asked for or read from standard input")
        link = actions.add_parser("link", help="print a one-time link where the user chooses a password")
        for action in (add, password, link):
            action.add_argument("name", metavar="NAME")
        actions.add_parser("list", help="print each account's name and role")

    def handle(self, *, action: str, **options: Any) -> str:
        return getattr(self, f"do_{action}")(**options)

    def do_add(self, name: str, role: str, **_: Any) -> str:
        user = add_person(name, role)
        audit(None, "user.add", str(user.pk), name=user.username, role=role)
        return f"Added {user.username} as {role}. To let them sign in, run: xgen user link {user.username}"

    def do_password(self, name: str, **_: Any) -> str:
        user = named_person(name)
        store_password(user, hash_new_password(read_password()))
        forgive(user.username)
        audit(None, "user.set_password", str(user.pk), name=user.username)
        return f"Set the password of {user.username}."

    def do_link(self, name: str, **_: Any) -> str:
        user = named_person(name)
        audit(None, "user.reset_link", str(user.pk), name=user.username)
        return (settings.PUBLIC_URL or last_address()) + make_link(Link.Purpose.RESET, user.role, user=user)

    def do_list(self, **_: Any) -> str:
        users = people().order_by("username")
        return "\n".join(f"{user.username}\t{user.role if user.is_active else 'deactivated'}" for user in users)


def last_address() -> str:
    return settings.ADDRESS_FILE.read_text() if settings.ADDRESS_FILE.exists() else "http://127.0.0.1:8000"


def read_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    password = getpass("New password: ")
    if password != getpass("Again: "):
        raise CommandError("The two passwords differ.")
    return password
