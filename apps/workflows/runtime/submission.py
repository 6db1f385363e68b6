"""Accepting a run. It is committed before its caller hears of it."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import IntegrityError

from apps.accounts.models import User
from apps.common import exact_json
from apps.common.db import db
from apps.common.errors import Conflict, NotFound, Problems
from apps.common.ids import new_id
from apps.common.recent import recent
from apps.workflows.engine.inputs import check_inputs
from apps.workflows.models import Run
from apps.workflows.runtime import statements
from apps.workflows.runtime.broker import nudge
from apps.workflows.runtime.events import Watch
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.runtime.following import until_ended, wait_for_run
from apps.workflows.runtime.plans import Target, published_target
from apps.workflows.runtime.statements import Row
from apps.workflows.runtime.views import run_view
from apps.workflows.runtime.writer import writer
from apps.workflows.sdk.handles import handle_ids

RESEND_SECONDS = 3.0  # how long a queued run waits before the sweeper suspects that its message was lost
ATTENDED_TRIGGERS = ("editor", "form", "chat", "mcp", "test")


async def published(user_id: int, workflow_id: str) -> Target:
    """The published version of a workflow that the user may run, with its `name` and `inputs`."""
    return await recent(published_target, user_id, workflow_id)


async def start_run(
    user: User,
    workflow_id: str,
    inputs: Mapping[str, Any],
    *,
    trigger: str,
    idempotency_key: str | None = None,
    interaction_id: str | None = None,
    zone: str | None = None,
    due_at: float | None = None,
    wait: float = 0,
) -> dict[str, Any]:
    """Run the published version, and wait up to `wait` seconds for its end. The same key gives the same run."""
    target = await published(user.pk, workflow_id)
    given = {"interaction_id": interaction_id, "zone": zone, "due_at": due_at}
    options = {name: value for name, value in given.items() if value}
    checked = await checked_inputs(target, user.pk, inputs)
    return await Submission(target, user.pk, checked, trigger, options, idempotency_key).submit(wait)


async def checked_inputs(target: Target, caller_id: int, inputs: Mapping[str, Any]) -> dict[str, Any]:
    if target.plan.problems and not target.is_draft:
        raise Problems(target.plan.problems)
    files = StoredFiles(caller_id), StoredFiles(target.principal_id(caller_id))
    return await check_inputs(target.inputs, exact_json.plain(inputs), *files)


def insert_runs(items: list[tuple[Row, list[Row]]]) -> Sequence[bool]:
    inserted = {row[0] for row in statements.execute(statements.INSERT_RUNS, [run for run, _ in items])}
    statements.execute(statements.INSERT_BLOB_USES, [use for run, uses in items if run[0] in inserted for use in uses])
    return [run[0] in inserted for run, _ in items]


@dataclass
class Submission:
    target: Target
    caller_id: int
    inputs: dict[str, Any]  # already checked
    trigger: str
    options: dict[str, Any]
    idempotency_key: str | None = None

    async def submit(self, wait: float = 0, lane: str = "") -> dict[str, Any]:
        run_id, now, target = new_id(), time.time(), self.target
        lane = lane or ("interactive" if wait or self.trigger in ATTENDED_TRIGGERS else "batch")
        row = (
            *(run_id, target.workflow_id, target.version_id, self.caller_id, self.trigger, lane, self._key()),
            *(exact_json.dumps(self.inputs), exact_json.dumps(self.options), "queued", now, now, now + RESEND_SECONDS),
        )
        uses = [(run_id, blob_id) for blob_id in set(handle_ids(self.inputs))]
        with Watch(run_id) as watch:
            try:
                inserted = await writer.write(insert_runs, (row, uses))
            except IntegrityError:
                message = "The workflow, or a file given to it, has been deleted."
                raise NotFound(message, ko="워크플로나 입력 파일이 삭제되었습니다.") from None
            if not inserted:  # the key was used before, or our own commit was repeated
                return await wait_for_run(await db(self._earlier_run) if self.idempotency_key else run_id, wait)
            nudge(run_id, lane)
            if wait:
                return await until_ended(watch, wait)
        facts = {"workflow_id": target.workflow_id, "version_id": target.version_id, "options": self.options}
        return run_view({"id": run_id, "status": "queued", "trigger": self.trigger, "created_at": now, **facts})

    def _key(self) -> str | None:
        if not self.idempotency_key:
            return None
        scoped = f"{self.caller_id} {self.target.workflow_id} {self.idempotency_key}"
        return hashlib.sha256(scoped.encode(errors="replace")).hexdigest()

    def _earlier_run(self) -> str:
        run_id, inputs = Run.objects.values_list("id", "inputs").get(idempotency_key=self._key())
        if inputs != self.inputs:
            raise Conflict(
                "This idempotency key was already used with other inputs.",
                ko="이 멱등 키는 이미 다른 입력과 함께 사용되었습니다.",
                code="run.key_reused",
            )
        return run_id
