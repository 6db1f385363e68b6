"""Who else may use an object. Every `Owned` model is shareable under its `share_kind`."""

from django.apps import apps
from django.db import transaction

from apps.accounts.audit import audit
from apps.accounts.models import Owned, Share, User
from apps.accounts.people import people
from apps.common.errors import NotFound, UserError


def shareable_models() -> dict[str, type[Owned]]:
    return {model.share_kind: model for model in apps.get_models() if issubclass(model, Owned)}


def shareable_model(kind: str) -> type[Owned]:
    if model := shareable_models().get(kind):
        return model
    kinds = ", ".join(sorted(shareable_models()))
    raise NotFound(f"Only these can be shared: {kinds}.", ko=f"공유할 수 있는 종류: {kinds}")


@transaction.atomic
def replace_shares(by: User, shared: Owned, levels: dict[int | None, str]) -> None:
    """`levels` maps a user's id, or None for everyone, to "use" or "edit"."""
    names: dict[int | None, str] = {None: "(everyone)"}
    names.update(people().filter(pk__in=levels.keys() - {None}).values_list("pk", "username"))
    if levels.keys() - names.keys():
        raise UserError("One of these users does not exist.", ko="없는 사용자가 있습니다.", field="shares")
    # The lock keeps two saves at once from leaving the shares of both.
    type(shared)._default_manager.select_for_update().filter(pk=shared.pk).values_list("pk").first()
    Share.objects.filter(kind=shared.share_kind, object_id=shared.pk).delete()
    for user_id, level in levels.items():
        Share.objects.create(kind=shared.share_kind, object_id=shared.pk, user_id=user_id, level=level)
    shares = {names[user_id]: level for user_id, level in levels.items()}
    audit(by, f"{shared.share_kind}.share", shared.pk, name=getattr(shared, "name", ""), shares=shares)


def delete_orphan_shares() -> None:
    for kind, model in shareable_models().items():
        Share.objects.filter(kind=kind).exclude(object_id__in=model._default_manager.values("pk")).delete()
