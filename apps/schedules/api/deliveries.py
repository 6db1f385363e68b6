"""Receiving a webhook's calls."""

from typing import Any

from django.http import HttpRequest

from apps.common.api import Router
from apps.common.errors import Forbidden, Unauthenticated
from apps.common.recent import recent
from apps.schedules.models import Webhook
from apps.schedules.payloads import inputs_of
from apps.schedules.signatures import is_proven
from apps.schedules.triggers import published_inputs
from apps.workflows.api.schemas import RunOut
from apps.workflows.models import Run
from apps.workflows.runtime.submission import start_run

router = Router()

DELIVERY_IDS = ("Webhook-Id", "Idempotency-Key", "X-GitHub-Delivery")


def _webhook(webhook_id: str) -> Webhook | None:
    return Webhook.objects.select_related("caller").filter(pk=webhook_id).first()


@router.post("/hooks/{webhook_id}", response={200: RunOut, 202: RunOut}, auth=None)
async def call_webhook(request: HttpRequest, webhook_id: str) -> tuple[int, dict[str, Any]]:
    """Start a run. A repeated delivery id gives the same run. 200 once it has ended, else 202."""
    webhook = await recent(_webhook, webhook_id)
    if webhook is None or not is_proven(webhook, request.headers, request.body):
        raise Unauthenticated(
            "There is no such webhook, or the secret or signature is wrong.",
            ko="웹훅이 없거나 비밀 키 또는 서명이 올바르지 않습니다.",
        )
    if not webhook.enabled:
        raise Forbidden("This webhook is switched off.", ko="이 웹훅은 꺼져 있습니다.", code="webhook.disabled")
    inputs = await inputs_of(request, webhook, await published_inputs(webhook.caller, webhook.workflow_id))
    delivery = next(filter(None, map(request.headers.get, DELIVERY_IDS)), None)
    key = delivery and f"webhook:{webhook.id}:{delivery}"
    run = await start_run(
        webhook.caller, webhook.workflow_id, inputs, trigger="webhook", idempotency_key=key, wait=webhook.wait
    )
    if not webhook.wait:
        return 202, {**run, "outputs": None, "error": None}  # even when a repeat finds the run ended
    return 200 if run["status"] in Run.FINAL else 202, run
