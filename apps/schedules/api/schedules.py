import time
from typing import Any

from django.db import transaction
from django_celery_beat.models import PeriodicTask

from apps.accounts import access
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common.api import Page, Router
from apps.common.db import db
from apps.common.errors import Conflict
from apps.schedules.api.schemas import ScheduleIn, ScheduleOut, SlotOut, Switch, TimingOut, When
from apps.schedules.models import Schedule, Slot
from apps.schedules.registration import TASK, require_future, set_enabled, set_timing, task_name, twin_of
from apps.schedules.status import is_overdue
from apps.schedules.triggers import check_inputs, editable
from apps.schedules.words import describe
from apps.workflows.api.schemas import RunOut
from apps.workflows.models import Run, Workflow
from apps.workflows.runtime.submission import start_run

router = Router()

PAGE = 50


@router.post("/schedules/preview", response=TimingOut)
async def preview_schedule(request: Request, body: When) -> dict[str, Any]:
    timing = body.timing(now := time.time())
    require_future(timing)
    return {"description": describe(timing), "next_runs": timing.upcoming(now)}


@router.get("/workflows/{workflow_id}/schedules", response=Page[ScheduleOut])
def list_schedules(request: Request, workflow_id: str) -> dict[str, Any]:
    workflow = access.fetch(request.auth, "edit", Workflow, id=workflow_id)
    schedules = Schedule.objects.with_timing().select_related("caller").filter(workflow=workflow).order_by("id")
    return {"items": [_out(schedule) for schedule in schedules]}


@router.post("/workflows/{workflow_id}/schedules", response=ScheduleOut)
async def create_schedule(request: Request, workflow_id: str, body: ScheduleIn) -> dict[str, Any]:
    """The same timing and inputs as an existing schedule of this workflow give that schedule."""
    workflow = await db(access.fetch, request.auth, "edit", Workflow, id=workflow_id)
    await check_inputs(request.auth, workflow, body.inputs)
    schedule = Schedule(workflow=workflow, task=PeriodicTask(task=TASK))
    schedule.task.name = task_name(schedule)
    return await db(_save, request.auth, schedule, body)


@router.put("/schedules/{schedule_id}", response=ScheduleOut)
async def replace_schedule(request: Request, schedule_id: str, body: ScheduleIn) -> dict[str, Any]:
    schedule = await db(editable, request.auth, Schedule, schedule_id)
    await check_inputs(request.auth, schedule.workflow, body.inputs)
    return await db(_save, request.auth, schedule, body)


@router.patch("/schedules/{schedule_id}", response=ScheduleOut)
def pause_or_resume_schedule(request: Request, schedule_id: str, body: Switch) -> dict[str, Any]:
    schedule = editable(request.auth, Schedule, schedule_id)
    if body.enabled:
        require_future(schedule.timing)
    set_enabled(request.auth, schedule, body.enabled)
    schedule.refresh_from_db(fields=["next_at"])
    return _out(schedule)


@router.delete("/schedules/{schedule_id}", response={204: None})
def delete_schedule(request: Request, schedule_id: str) -> None:
    schedule = editable(request.auth, Schedule, schedule_id)
    audit(request.auth, "schedule.delete", schedule.workflow_id, when=describe(schedule.timing)[0])
    schedule.delete()


@router.post("/schedules/{schedule_id}/run", response=RunOut)
async def run_schedule_now(request: Request, schedule_id: str) -> dict[str, Any]:
    schedule = await db(editable, request.auth, Schedule, schedule_id)
    zone = await db(lambda: str(schedule.timing.zone))
    return await start_run(request.auth, schedule.workflow_id, schedule.inputs, trigger="schedule", zone=zone)


@router.get("/schedules/{schedule_id}/slots", response=Page[SlotOut])
def list_slots(request: Request, schedule_id: str, cursor: int | None = None) -> dict[str, Any]:
    """What became of each due instant, newest first."""
    schedule = editable(request.auth, Schedule, schedule_id)
    older = schedule.slots.all() if cursor is None else schedule.slots.filter(at__lt=cursor)
    slots = list(older.order_by("-at")[: PAGE + 1])
    return {"items": _slots(schedule, slots[:PAGE]), "next": str(slots[PAGE - 1].at) if slots[PAGE:] else None}


def _save(user: User, schedule: Schedule, body: ScheduleIn) -> dict[str, Any]:
    timing = body.timing(schedule.created_at)
    require_future(timing)
    with transaction.atomic():
        Workflow.objects.select_for_update(no_key=True).only("id").get(pk=schedule.workflow_id)  # one twin at a time
        set_timing(schedule.task, timing)
        schedule.inputs, schedule.timezone = body.inputs, body.timezone
        if twin := twin_of(schedule):
            if not schedule._state.adding:
                raise Conflict("This workflow already has that schedule.", ko="같은 일정이 이미 있습니다.")
            schedule = twin
        schedule.caller, schedule.catch_up, schedule.overlap = user, body.catch_up, body.overlap
        schedule.task.enabled = body.enabled
        schedule.task.save()
        schedule.save_choices()
        audit(user, "schedule.save", schedule.workflow_id, when=describe(timing)[0], timezone=body.timezone)
    schedule.refresh_from_db(fields=["next_at"])
    return _out(schedule)


def _out(schedule: Schedule) -> dict[str, Any]:
    timing = schedule.timing
    last = _slots(schedule, list(schedule.slots.order_by("-at")[:1]))
    return {
        **vars(schedule),
        "workflow": schedule.workflow_id,
        "cron": timing.cron,
        "every": timing.every,
        "at": timing.at and timing.local(timing.at),
        "timezone": timing.zone.key,
        "enabled": schedule.task.enabled,
        "overdue": is_overdue(schedule),
        "runs_as": schedule.caller.username,
        "description": describe(timing),
        "next_runs": schedule.next_runs(),
        "last_slot": last[0] if last else None,
    }


def _slots(schedule: Schedule, slots: list[Slot]) -> list[dict[str, Any]]:
    local = schedule.timing.local
    statuses = dict(Run.objects.filter(pk__in=[slot.run for slot in slots if slot.run]).values_list("pk", "status"))
    return [
        {
            **vars(slot),
            "at": local(slot.at),
            "until": slot.until and local(slot.until),
            "run_status": statuses.get(slot.run or ""),
        }
        for slot in slots
    ]
