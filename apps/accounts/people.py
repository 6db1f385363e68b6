"""Making, finding and changing accounts."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from apps.accounts.models import Link, User
from apps.common.errors import Conflict, NotFound, UserError


def people() -> QuerySet[User]:
    return User.objects.filter(is_system=False)


def admins_who_can_sign_in() -> QuerySet[User]:
    admins = people().filter(role=User.Role.ADMIN, is_active=True)
    return admins.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exclude(password="")


def normal_name(name: str) -> str:
    return User.normalize_username(name.strip())


def find_person(name: str) -> User | None:
    return people().filter(username__iexact=normal_name(name)).first()


def person(user_id: int) -> User:
    if found := people().filter(pk=user_id).first():
        return found
    raise NotFound("This account does not exist.", ko="없는 계정입니다.")


def add_person(name: str, role: str) -> User:
    """A new account, with no password yet."""
    user = User(username=normal_name(name), role=role, password=make_password(None))
    try:
        User._meta.get_field("username").clean(user.username, user)
    except ValidationError:
        raise UserError(
            "A user name is 1 to 150 letters, digits and @ . + - _ with no spaces.",
            ko="사용자 이름은 공백 없이 문자, 숫자, @ . + - _ 로 1~150자여야 합니다.",
            field="username",
        ) from None
    taken = Conflict(
        f"The name “{user.username}” is taken.", ko=f"“{user.username}”은(는) 이미 쓰는 이름입니다.", field="username"
    )
    if User.objects.filter(username__iexact=user.username).exists():
        raise taken
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise taken from None
    return user


def store_password(user: User, hashed: str) -> None:
    """This also ends the account's logins, since each holds a hash of the old password."""
    user.password = hashed
    user.save(update_fields=["password"])
    user.links.all().delete()
    if user.is_admin:
        Link.objects.filter(purpose=Link.Purpose.SETUP).delete()


@transaction.atomic
def change_person(user: User, *, role: str | None = None, is_active: bool | None = None) -> None:
    # Locked, so that two admins cannot each remove the other.
    admins = list(admins_who_can_sign_in().select_for_update().order_by("pk"))
    user.role = role or user.role
    user.is_active = user.is_active if is_active is None else is_active
    if not (user.is_admin and user.is_active):
        if admins == [user]:
            raise Conflict(
                "This is the only admin who can sign in. Make another admin first.",
                ko="로그인할 수 있는 유일한 관리자입니다. 먼저 다른 관리자를 지정하세요.",
            )
        Link.objects.filter(made_by=user).delete()
    # A reset link made for a runner must not come to open an admin's account.
    user.links.all().delete()
    user.save(update_fields=["role", "is_active"])
