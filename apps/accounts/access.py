"""The one rule of access. `permitted` decides; everything else here is a way to ask it."""

from typing import Any, Literal, TypeVar

from django.db.models import Q, QuerySet

from apps.accounts.models import Owned, Share, User
from apps.common.errors import Forbidden, NotFound

# use: run it, or use it in a run. edit: read and change its definition. manage: share or delete it.
Action = Literal["use", "edit", "manage"]
T = TypeVar("T", bound=Owned)


def permitted(user: User, action: Action, model: type[T]) -> QuerySet[T]:
    """The objects of a model on which the user may take the action."""
    objects = model._default_manager.all()
    if not user.is_active or (action != "use" and user.role == User.Role.RUNNER):
        return objects.none()
    if user.is_admin:
        return objects
    if action == "manage":
        return objects.filter(owner=user)
    shares = Share.objects.filter(Q(user=user) | Q(user=None), kind=model.share_kind)
    if action == "edit":
        shares = shares.filter(level=Share.Level.EDIT)
    return objects.filter(Q(owner=user) | Q(pk__in=shares.values("object_id")))


def fetch(user: User, action: Action, model: type[T], **lookup: Any) -> T:
    """One permitted object. What the user may not even use looks the same as what does not exist."""
    if found := permitted(user, action, model).filter(**lookup).first():
        return found
    if action != "use" and permitted(user, "use", model).filter(**lookup).exists():
        raise Forbidden(f"You may not {action} this {model.share_kind}.", ko="이 작업을 할 권한이 없습니다.")
    wanted = ", ".join(str(value)[:100] for value in lookup.values())
    raise NotFound(
        f"The {model.share_kind} “{wanted}” does not exist, or is not shared with you.",
        ko=f"“{wanted}”이(가) 없거나 공유되지 않았습니다.",
    )


def user_by_id(user_id: int) -> User:
    return User.objects.get(pk=user_id)


def require_editor(user: User) -> None:
    if user.role == User.Role.RUNNER:
        raise Forbidden("Your role can only run workflows.", ko="실행 전용 계정은 워크플로 실행만 할 수 있습니다.")


def require_admin(user: User) -> None:
    if not user.is_admin:
        raise Forbidden("Only admins may do this.", ko="관리자만 할 수 있습니다.")
