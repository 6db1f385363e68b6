"""What schedules and webhooks share: they belong to whoever may edit their workflow."""

from typing import Any, TypeVar

from apps.accounts import access
from apps.accounts.models import User
from apps.common.errors import NotFound
from apps.schedules.models import Schedule, Webhook
from apps.workflows.models import Workflow
from apps.workflows.runtime.submission import checked_inputs, published

T = TypeVar("T", Schedule, Webhook)


def editable(user: User, model: type[T], trigger_id: str) -> T:
    workflows = access.permitted(user, "edit", Workflow)
    if found := model.objects.select_related("workflow").filter(pk=trigger_id, workflow__in=workflows).first():
        return found
    raise NotFound(
        f"This {model.__name__.lower()} does not exist, or you may not edit its workflow.",
        ko="트리거가 없거나 해당 워크플로를 편집할 권한이 없습니다.",
    )


async def check_inputs(user: User, workflow: Workflow, inputs: dict[str, Any]) -> None:
    """Find now what would stop a run at night. A workflow that is not published yet has nothing to check against."""
    if workflow.published_id:
        await checked_inputs(await published(user.pk, workflow.pk), user.pk, inputs)


async def published_inputs(user: User, workflow_id: str) -> dict[str, str]:
    """The type of each input."""
    return {item.name: item.type for item in (await published(user.pk, workflow_id)).inputs}
