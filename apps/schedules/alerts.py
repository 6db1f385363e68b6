"""Finding failures to tell someone about. They are read from stored runs, so an alert never disagrees with one."""

import time
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef

from apps.common.errors import XgenError
from apps.schedules.models import Alert, Mark
from apps.workflows.engine.document import FailureAlert
from apps.workflows.models import Run, Version, Workflow

SEARCHED = "failed runs searched"
# A run's end time is set before its commit, and by another host's clock, so each search goes back over old ground.
SHORT_LOOK_BACK, LONG_LOOK_BACK = 15, 3600
WATCHED_TRIGGERS = ("editor", "test", "cli")


@lru_cache(maxsize=10_000)
def alert_settings(version_id: str) -> tuple[str, FailureAlert | None]:
    """A version's name and what it wants done. Versions never change."""
    document = Version.objects.filter(pk=version_id, number__isnull=False).values_list("document", flat=True).first()
    wanted = document and document.get("settings", {}).get("on_failure")
    return (document["name"], FailureAlert.model_validate(wanted)) if document and wanted else ("", None)


def raise_for_failed_runs(look_back: float) -> None:
    now = time.time()
    searched = Mark.objects.filter(name=SEARCHED).values_list("at", flat=True).first() or 0
    failed = Run.objects.filter(status="failed", ended_at__gt=searched - look_back).exclude(
        trigger__in=WATCHED_TRIGGERS
    )
    versions = [pk for pk in failed.values_list("version", flat=True).distinct() if alert_settings(pk)[1]]
    new = failed.filter(~Exists(Alert.objects.filter(source=OuterRef("pk"))), version__in=versions)
    for run in list(new.only("workflow_id", "version_id", "trigger", "error")):
        alerts = _alerts(run.id, run.workflow_id, run.version_id, run.error, run=run.id)
        # A handler's failure starts no handler, or two of them could call each other for ever.
        wanted = [alert for alert in alerts if (alert.action, run.trigger) != ("start", "failure")]
        Alert.objects.bulk_create(wanted, ignore_conflicts=True)
    if now - searched > SHORT_LOOK_BACK:
        Mark.set(SEARCHED, now)


def raise_for_slot(key: str, workflow_id: str, error: XgenError) -> None:
    """A schedule that cannot start its run would otherwise fail in silence."""
    if version_id := Workflow.objects.filter(pk=workflow_id).values_list("published", flat=True).first():
        Alert.objects.bulk_create(_alerts(key, workflow_id, version_id, error.as_dict()), ignore_conflicts=True)


def _alerts(source: str, workflow_id: str, version_id: str, error: Any, run: str | None = None) -> list[Alert]:
    name, wanted = alert_settings(version_id)
    if wanted is None:
        return []
    failure = {
        "run": run,
        "workflow": workflow_id,
        "workflow_name": name,
        "node": error.get("node"),
        "code": error["code"],
        "error": error["message"],
        "error_ko": error["message_ko"],
        "url": f"{settings.PUBLIC_URL}/runs/{run}" if run else f"{settings.PUBLIC_URL}/workflows/{workflow_id}",
    }
    actions = {"notify": wanted.connection, "start": wanted.workflow}
    return [
        Alert(source=source, action=action, version_id=version_id, failure=failure)
        for action, target in actions.items()
        if target
    ]
