"""Finding and replacing stored tables and named files. All of it uses the ORM."""

from typing import Any, TypeVar

from django.db import IntegrityError, transaction
from django.utils import timezone

from apps.accounts import access
from apps.accounts.models import Share, User
from apps.common.errors import NotFound, UserError
from apps.tables.models import Named, NamedFile
from apps.workflows.models import Blob
from apps.workflows.runtime.files import use_blobs

N = TypeVar("N", bound=Named)


def find(user: User, action: access.Action, model: type[N], name: str) -> N | None:
    """The user's own of this name, or else the one that is shared with them.

    An admin may open anyone's, but a name in their workflow does not reach one that was never shared.
    """
    named = access.permitted(user, "use", model).filter(name=name)
    shared = Share.objects.filter(kind=model.share_kind).values("object_id")
    found = list(named.filter(owner=user)) or list(named.filter(pk__in=shared)[:2])
    if len(found) > 1:
        raise UserError(
            f"Several people share something named “{name}” with you. Ask one of them to stop sharing it.",
            ko=f"여러 사람이 “{name}”(이)라는 이름으로 공유하고 있습니다. 한 사람에게 공유 해제를 요청하세요.",
            field="name",
        )
    return access.fetch(user, action, model, pk=found[0].pk) if found else None


@transaction.atomic
def open_in_run(user_id: int, run_id: str, action: access.Action, model: type[N], name: str) -> N | None:
    """`find`, and let the run read its present blob for as long as the run is kept."""
    if found := find(access.user_by_id(user_id), action, model, name):
        found = model._default_manager.select_for_update().get(pk=found.pk)
        use_blobs(run_id, [found.blob_id])
    return found


def missing(name: str, english: str, korean: str) -> NotFound:
    return NotFound(
        f"There is no {english} “{name}” for you. Add it on the Data page, or have it shared.",
        ko=f"사용할 수 있는 {korean} “{name}”이(가) 없습니다. 데이터 페이지에서 추가하거나 공유를 요청하세요.",
        code="table.unknown_name",
        field="name",
    )


def require_file(user_id: int, name: str) -> None:
    if not find(access.user_by_id(user_id), "use", NamedFile, name):
        raise missing(name, "named file", "파일")


def replace(model: type[Named], owner_id: int, name: str, old: Named | None, blob_id: str, **facts: Any) -> bool:
    """Point the name at a new blob, unless somebody else has changed it since `old` was read."""
    objects = model._default_manager
    try:
        with transaction.atomic():
            if old is None:
                objects.create(owner_id=owner_id, name=name, blob_id=blob_id, **facts)
            elif objects.filter(pk=old.pk, blob_id=old.blob_id).update(
                blob_id=blob_id, updated_at=timezone.now(), **facts
            ):
                Blob.objects.filter(pk=old.blob_id).update(kept=False)
            else:
                return False
            Blob.objects.filter(pk=blob_id).update(kept=True)
    except IntegrityError:
        return False
    return True


@transaction.atomic
def remove(named: Named) -> None:
    Share.objects.filter(kind=named.share_kind, object_id=named.pk).delete()
    Blob.objects.filter(pk=named.blob_id).update(kept=False)
    named.delete()
