from apps.accounts.links import make_link
from apps.accounts.models import Link, User
from apps.accounts.people import admins_who_can_sign_in


def needs_setup() -> bool:
    return not admins_who_can_sign_in().exists()


def setup_path() -> str | None:
    """The path of a one-time link that makes the first admin, or None once a person can sign in as one."""
    return make_link(Link.Purpose.SETUP, User.Role.ADMIN) if needs_setup() else None
