"""Deciding what becomes of each due slot. A decision is committed before any run starts, and never revised."""

from collections import defaultdict
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import F, OuterRef, Q, Subquery
from django_celery_beat.models import PeriodicTask

from apps.common.errors import UserError
from apps.schedules.models import Schedule, Slot
from apps.workflows.models import Run, Workflow

State = Slot.State

GRACE_SECONDS = 60  # a slot found later than this was missed, and the catch-up choice applies
BACKLOG = 100  # the most slots of one schedule that are caught up, or that wait in line
BATCH = 250

UNPUBLISHED = UserError(
    "The workflow was not published.", ko="워크플로가 게시되지 않은 상태였습니다.", code="schedule.unpublished"
)
OVERLAP = UserError("The previous run had not ended.", ko="이전 실행이 끝나지 않았습니다.", code="schedule.overlap")


def claim_due(now: float) -> None:
    """Record the due slots of a batch of schedules. Another beat skips the rows that this one holds."""
    due = Schedule.objects.filter(next_at__lte=now)
    if not due.exists():
        return
    with transaction.atomic():
        locked = due.with_timing().select_for_update(of=["self"], skip_locked=True)
        schedules = list(locked.order_by("next_at")[:BATCH])
        workflows = Workflow.objects.filter(pk__in=[schedule.workflow_id for schedule in schedules])
        published = set(workflows.exclude(published=None).values_list("pk", flat=True))
        busy = _busy([schedule.pk for schedule in schedules if schedule.overlap != Schedule.Overlap.ALLOW])
        slots: list[Slot] = []
        moves = defaultdict(list)
        for schedule in schedules:
            slots += _decide(schedule, now, published=schedule.workflow_id in published, busy=schedule.pk in busy)
            moves[None if schedule.task.one_off else next(schedule.timing.after(now), None)].append(schedule.pk)
        Slot.objects.bulk_create(slots, ignore_conflicts=True)
        for next_at, ids in moves.items():
            Schedule.objects.filter(pk__in=ids).update(next_at=next_at)
        if finished := moves.get(None):
            Schedule.objects.filter(pk__in=finished).update(planned_from="")
            PeriodicTask.objects.filter(plan__in=finished).update(enabled=False)


def _decide(schedule: Schedule, now: float, *, published: bool, busy: bool) -> list[Slot]:
    first = schedule.next_at
    assert first is not None
    due = [first] if schedule.task.one_off else schedule.timing.latest(first, now, BACKLOG)
    slots = []
    if due and due[0] > first:
        slots.append(Slot(schedule=schedule, at=first, until=due[0], state=State.MISSED))
    room = BACKLOG - schedule.slots.filter(state=State.QUEUED).count() if busy else BACKLOG
    behind = bool(due) and now - due[0] > GRACE_SECONDS
    # Slots that are caught up together would skip one another, so they stand in line instead.
    may_wait = schedule.overlap == Schedule.Overlap.QUEUE or (behind and schedule.catch_up == Schedule.CatchUp.ALL)
    for at in due:
        slot = Slot(schedule=schedule, at=at, caller_id=schedule.caller_id)
        if behind and not _catches_up(schedule, is_last=at == due[-1], is_late=now - at > GRACE_SECONDS):
            slot.state = State.MISSED
        elif not published:
            slot.state, slot.reason = State.SKIPPED, UNPUBLISHED.as_dict()
        elif not busy:
            slot.state, busy = State.STARTING, schedule.overlap != Schedule.Overlap.ALLOW
        elif may_wait and room > 0:
            slot.state, room = State.QUEUED, room - 1
        else:
            slot.state, slot.reason = State.SKIPPED, OVERLAP.as_dict()
        slots.append(slot)
    return slots


def _catches_up(schedule: Schedule, *, is_last: bool, is_late: bool) -> bool:
    if schedule.catch_up == Schedule.CatchUp.NONE:
        return is_last and not is_late
    return is_last or schedule.catch_up == Schedule.CatchUp.ALL


def _busy(schedule_ids: list[str], states: tuple[str, ...] = (State.QUEUED, State.STARTING)) -> set[str]:
    """The schedules whose newest slot is in one of these states, or started a run that has not ended."""
    newest = Slot.objects.filter(schedule=OuterRef("pk"), state__in=[*states, State.STARTED]).order_by("-at")
    rows = list(
        Schedule.objects.filter(pk__in=schedule_ids).values_list(
            "pk", Subquery(newest.values("state")[:1]), Subquery(newest.values("run")[:1])
        )
    )
    unfinished = Run.objects.filter(~Q(status__in=Run.FINAL), pk__in=[run for _, _, run in rows if run])
    active = set(unfinished.values_list("pk", flat=True))
    return {pk for pk, state, run in rows if state in states or run in active}


def release_queued() -> bool:
    """Let the first slot of each line go once the run before it has ended. True if there is any line."""
    queued = Slot.objects.filter(state=State.QUEUED)
    if not queued.exists():
        return False
    with transaction.atomic():
        waiting = Schedule.objects.filter(pk__in=queued.values("schedule")).select_for_update(skip_locked=True)
        callers = dict(waiting.values_list("pk", "caller"))
        for free in callers.keys() - _busy(list(callers), (State.STARTING,)):
            if head := queued.filter(schedule=free).order_by("at").first():
                queued.filter(pk=head.pk).update(state=State.STARTING, caller=callers[free])
    return True


def record_outcomes(slots: list[Slot]) -> None:
    """Store what became of slots that were starting, unless another beat already has."""
    with transaction.atomic():
        still = Slot.objects.filter(pk__in=[slot.pk for slot in slots], state=State.STARTING)
        ours = set(still.order_by("pk").select_for_update().values_list("pk", flat=True))
        slots = [slot for slot in slots if slot.pk in ours]
        Slot.objects.bulk_create(
            slots, update_conflicts=True, unique_fields=["id"], update_fields=["state", "run", "reason"]
        )
    started: defaultdict[int, int] = defaultdict(int)
    for slot in slots:
        started[slot.schedule.task_id] += slot.state == State.STARTED
    for runs in set(started.values()) - {0}:
        PeriodicTask.objects.filter(pk__in=[task for task, count in started.items() if count == runs]).update(
            last_run_at=datetime.now(UTC), total_run_count=F("total_run_count") + runs
        )
