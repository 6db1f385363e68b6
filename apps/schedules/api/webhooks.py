from typing import Any

from django.conf import settings

from apps.accounts import access
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.common.api import Page, Router
from apps.schedules.api.schemas import WebhookIn, WebhookOut
from apps.schedules.models import Webhook, new_secret
from apps.schedules.signatures import secret_of
from apps.schedules.triggers import editable
from apps.workflows.models import Workflow

router = Router()


@router.get("/workflows/{workflow_id}/webhooks", response=Page[WebhookOut])
def list_webhooks(request: Request, workflow_id: str) -> dict[str, Any]:
    workflow = access.fetch(request.auth, "edit", Workflow, id=workflow_id)
    return {"items": [_out(request, hook) for hook in workflow.webhooks.select_related("caller").order_by("id")]}


@router.post("/workflows/{workflow_id}/webhooks", response=WebhookOut)
def create_webhook(request: Request, workflow_id: str, body: WebhookIn) -> dict[str, Any]:
    workflow = access.fetch(request.auth, "edit", Workflow, id=workflow_id)
    webhook = Webhook.objects.create(workflow=workflow, caller=request.auth, **body.model_dump())
    audit(request.auth, "webhook.create", workflow.id, name=webhook.name)
    return {**_out(request, webhook), "secret": secret_of(webhook)}


@router.put("/webhooks/{webhook_id}", response=WebhookOut)
def replace_webhook(request: Request, webhook_id: str, body: WebhookIn) -> dict[str, Any]:
    webhook = editable(request.auth, Webhook, webhook_id)
    changes = body.model_dump()
    vars(webhook).update(changes)
    webhook.save(update_fields=changes)
    audit(request.auth, "webhook.change", webhook.workflow_id, **changes)
    return _out(request, webhook)


@router.post("/webhooks/{webhook_id}/secret", response=WebhookOut)
def replace_webhook_secret(request: Request, webhook_id: str) -> dict[str, Any]:
    """The old secret stops working. Runs then start as you, since you hold the new one."""
    webhook = editable(request.auth, Webhook, webhook_id)
    webhook.secrets, webhook.caller = new_secret(), request.auth
    webhook.save(update_fields=["secrets", "caller"])
    audit(request.auth, "webhook.rotate", webhook.workflow_id, name=webhook.name)
    return {**_out(request, webhook), "secret": secret_of(webhook)}


@router.delete("/webhooks/{webhook_id}", response={204: None})
def delete_webhook(request: Request, webhook_id: str) -> None:
    webhook = editable(request.auth, Webhook, webhook_id)
    audit(request.auth, "webhook.delete", webhook.workflow_id, name=webhook.name)
    webhook.delete()


def _out(request: Request, webhook: Webhook) -> dict[str, Any]:
    path = f"/api/v1/hooks/{webhook.id}"
    url = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    return {**vars(webhook), "workflow": webhook.workflow_id, "url": url, "runs_as": webhook.caller.username}
