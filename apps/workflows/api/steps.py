from functools import partial
from operator import attrgetter
from typing import Annotated, Any

from django.http import HttpResponse
from msgspec import Raw
from ninja import Path, Query

from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common.api import Page, Router, json_response
from apps.common.errors import NotFound
from apps.workflows.api.paging import Limit, page
from apps.workflows.api.schemas import StepOut, StepStatus
from apps.workflows.engine.records import StepRecord
from apps.workflows.runtime.views import records_of, steps_of
from apps.workflows.runtime.visibility import fetch_run, may_edit

router = Router(tags=["runs"])

MAX_LISTED_CHARACTERS = 100_000
MAX_STEP = 2**31 - 1


def step_view(step: StepRecord, user: User, *, editor: bool) -> dict[str, Any]:
    """Those who may only run a workflow see its steps' progress, but not the data within it."""
    shown = editor and (user.is_admin or not step.details.get("private"))
    data = {"inputs": step.inputs, "outputs": step.outputs}
    return {
        "ports": ["out"] if step.delivered else [],
        "error": None,
        "usage": None,
        "progress": None,
        "origin": None,
        "partial": False,
        "title": None,
        "logs": step.details.get("logs", []) if shown else [],
        **{name: Raw(text) if shown and text else None for name, text in data.items()},
        **step.stage(),
    }


@router.get("/runs/{run_id}/steps", response=Page[StepOut])
def list_steps(
    request: Request,
    run_id: str,
    node: str | None = None,
    path: str | None = None,
    under: str | None = None,
    status: StepStatus | None = None,
    cursor: Annotated[int, Query(ge=0, le=MAX_STEP)] = 0,
    limit: Limit = 100,
) -> HttpResponse:
    """Every attempt, in the order they began. Inputs or outputs over 100,000 characters are null here: get the step."""
    editor = may_edit(request.auth, fetch_run(request.auth, run_id).workflow_id)
    filters = {"node": node, "path": path, "path__startswith": under, "status": status, "number__gt": cursor}
    steps = steps_of(run_id).filter(**{name: value for name, value in filters.items() if value is not None})
    found = records_of(steps[: limit + 1], longest=MAX_LISTED_CHARACTERS)
    return json_response(page(found, limit, partial(step_view, user=request.auth, editor=editor), attrgetter("number")))


def fetch_step(run_id: str, number: int) -> StepRecord:
    if found := records_of(steps_of(run_id).filter(number=number)):
        return found[0]
    raise NotFound("The run has no such step.", ko="그런 단계가 없습니다.")


@router.get("/runs/{run_id}/steps/{number}", response=StepOut)
def get_step(request: Request, run_id: str, number: Annotated[int, Path(le=MAX_STEP)]) -> HttpResponse:
    editor = may_edit(request.auth, fetch_run(request.auth, run_id).workflow_id)
    return json_response(step_view(fetch_step(run_id, number), request.auth, editor=editor))
