from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Literal

from django.db.models import Q
from django.http import HttpResponse, StreamingHttpResponse
from msgspec import Raw

from apps.accounts.access import fetch
from apps.accounts.authentication import Request, bearer_token
from apps.common import exact_json
from apps.common.api import Page, Router, json_response
from apps.common.db import db
from apps.common.errors import UserError
from apps.workflows.api.paging import MAX_WAIT_SECONDS, Limit, Wait, page
from apps.workflows.api.schemas import Resume, RunDetail, RunOut, RunStatus, StartRun
from apps.workflows.models import Run, Workflow
from apps.workflows.runtime import control
from apps.workflows.runtime.following import wait_for_run
from apps.workflows.runtime.submission import start_run
from apps.workflows.runtime.viewing import Viewer
from apps.workflows.runtime.views import LEFT_OUT, RUN_FIELDS, run_view, stored_text
from apps.workflows.runtime.visibility import fetch_run, may_edit, visible_runs_in_parts

router = Router(tags=["runs"])

ENDED_OR_NOT = {200: RunOut, 202: RunOut}
LISTED_FIELDS = [name for name in RUN_FIELDS if name != "outputs"]
MAX_PAGE_CHARACTERS = 16_000_000


def run_response(run: dict[str, Any]) -> HttpResponse:
    return json_response(run, 200 if run["status"] in Run.FINAL else 202)


@router.post("/workflows/{workflow_id}/runs", response=ENDED_OR_NOT)
async def run_workflow(
    request: Request,
    workflow_id: str,
    body: StartRun = StartRun(),  # noqa: B008
    wait: Wait = 0,
    trigger: Literal["api", "form"] = "api",
) -> HttpResponse:
    """Run the published version. With an `Idempotency-Key` header, a repeated request gives the same run."""
    key = request.META.get("HTTP_IDEMPOTENCY_KEY")
    wait = min(wait, MAX_WAIT_SECONDS)
    run = await start_run(request.auth, workflow_id, body.inputs, trigger=trigger, idempotency_key=key, wait=wait)
    return run_response(run)


def _first_id_at(moment: datetime) -> str:
    """Ids sort by time, so a range of times is a range of the primary key."""
    seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    return f"{min(max(int(seconds * 1e6), 0), 16**14 - 1):014x}"


@router.get("/runs", response=Page[RunOut])
def list_runs(
    request: Request,
    workflow: str | None = None,
    status: RunStatus | None = None,
    trigger: str | None = None,
    dead_letter: bool | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    cursor: str | None = None,
    limit: Limit = 50,
    outputs: bool = True,
) -> HttpResponse:
    """Newest first. A page ends early once its outputs pass 16 MB; with `outputs=false` they are all null."""
    if workflow:
        fetch(request.auth, "use", Workflow, pk=workflow)
    filters = {
        "workflow_id": workflow,
        "status": status,
        "trigger": trigger,
        "dead_letter": dead_letter,
        "id__gte": since and _first_id_at(since),
        "id__lt": min(filter(None, (cursor, until and _first_id_at(until))), default=None),
    }
    wanted = Q(**{name: value for name, value in filters.items() if value not in (None, "")}) & ~Q(lane="local")
    if status in ("queued", "running"):
        wanted &= Q(pk__in=Run.objects.filter(due_at__isnull=False).values("pk"))  # true of them all, and indexed
    if trigger and not workflow and request.auth.is_admin:
        wanted &= Q(trigger__gt="")  # nothing narrower applies, so ask for the index of triggers
    parts = visible_runs_in_parts(request.auth, workflow)
    text = stored_text("outputs", MAX_PAGE_CHARACTERS // limit if outputs else 0)
    newest = (runs.filter(wanted).order_by("-id").values(*LISTED_FIELDS, text=text)[: limit + 1] for runs in parts)
    found = {row["id"]: row for rows in newest for row in rows}
    rows = [found[run_id] for run_id in sorted(found, reverse=True)[: limit + 1]]
    if outputs:
        limit = _add_outputs(rows[:limit]) or limit
    return json_response(page(rows, limit, run_view, lambda row: row["id"]))


def _add_outputs(rows: list[dict[str, Any]]) -> int | None:
    """If the page is full before the last row, return how many rows it holds."""
    room = MAX_PAGE_CHARACTERS
    for count, row in enumerate(rows):
        if room < 0:
            return count
        if (text := row["text"]) == LEFT_OUT:
            text = Run.objects.filter(pk=row["id"]).values_list(stored_text("outputs"), flat=True).first()
        row["outputs"], room = text and Raw(text), room - len(text or "")
    return None


@router.get("/runs/{run_id}", response=RunOut)
async def get_run(request: Request, run_id: str, wait: Wait = 0) -> HttpResponse:
    await db(fetch_run, request.auth, run_id)
    return json_response(await wait_for_run(run_id, min(wait, MAX_WAIT_SECONDS)))


@router.get("/runs/{run_id}/detail", response=RunDetail)
def get_run_detail(request: Request, run_id: str) -> RunDetail:
    run = fetch_run(request.auth, run_id)
    return RunDetail(
        workflow_name=run.version.document["name"],
        version_number=run.version.number,
        caller=run.caller.username,
        inputs=run.inputs,
        document=run.version.document if may_edit(request.auth, run.workflow_id) else None,
    )


@router.post("/runs/{run_id}/cancel", response=RunOut)
async def cancel_run(request: Request, run_id: str) -> HttpResponse:
    """Calls in flight are aborted. A run that has ended stays as it is."""
    return json_response(await control.cancel_run(request.auth, run_id))


@router.post("/runs/{run_id}/resume", response=ENDED_OR_NOT)
async def resume_run(request: Request, run_id: str, body: Resume = Resume(), wait: Wait = 0) -> HttpResponse:  # noqa: B008
    """Start a linked run that repeats only what failed, was cut off or has changed."""
    return run_response(await control.resume_run(request.auth, run_id, wait=min(wait, MAX_WAIT_SECONDS), **dict(body)))


@router.post("/runs/{run_id}/discard", response=RunOut)
def discard_run(request: Request, run_id: str) -> HttpResponse:
    return json_response(control.discard_run(request.auth, run_id))


@router.get("/runs/{run_id}/events")
async def run_events(request: Request, run_id: str, after: str | None = None) -> StreamingHttpResponse:
    """Server-sent events: `snapshot`, `stage`, `delta`, `log`, then `done`. Honours `Last-Event-ID`."""
    viewer = Viewer(run_id, bearer_token(request.META.get("HTTP_AUTHORIZATION", "")), request.COOKIES)
    await viewer.check()

    async def stream() -> AsyncIterator[bytes]:
        with suppress(UserError):  # access was lost, as the client learns when it connects again
            async for batch in viewer.events(request.META.get("HTTP_LAST_EVENT_ID") or after):
                frames = (
                    b"id: %d\nevent: %b\ndata: %b\n\n" % (e.seq, e.name.encode(), _one_line(e.data)) for e in batch
                )
                yield b"".join(frames) or b": still here\n\n"

    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(stream(), content_type="text/event-stream", headers=headers)


def _one_line(data: Any) -> bytes:
    """Many clients also end a line at these three characters, which JSON leaves bare."""
    written = exact_json.dump_bytes(data)
    for character in "\x85\u2028\u2029":
        written = written.replace(character.encode(), b"\\u%04x" % ord(character))
    return written
