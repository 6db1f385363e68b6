from typing import Any

from apps.accounts import access
from apps.accounts.authentication import Request
from apps.common.api import Page, Router
from apps.common.clock import iso
from apps.common.db import db
from apps.connections.notices import send_notice
from apps.schedules.api.schemas import AlertOut, AlertTrial
from apps.schedules.models import Alert
from apps.workflows.models import Workflow

router = Router()

PAGE = 50


@router.get("/workflows/{workflow_id}/alerts", response=Page[AlertOut])
def list_alerts(request: Request, workflow_id: str) -> dict[str, Any]:
    """The latest failure alerts, and whether they went out."""
    workflow = access.fetch(request.auth, "edit", Workflow, id=workflow_id)
    alerts = Alert.objects.filter(version__workflow=workflow).order_by("-id")[:PAGE]
    return {
        "items": [{**vars(alert), "run": alert.failure["run"], "created_at": iso(alert.created_at)} for alert in alerts]
    }


@router.post("/workflows/{workflow_id}/alerts/test", response={204: None})
async def send_test_alert(request: Request, workflow_id: str, body: AlertTrial) -> None:
    workflow = await db(access.fetch, request.auth, "edit", Workflow, id=workflow_id)
    text = "Failure alerts will arrive here.\n실패 알림이 이곳으로 전송됩니다."
    await send_notice(request.auth.pk, body.connection, f"XGEN: “{workflow.name}” test / 테스트", text, body.to)
