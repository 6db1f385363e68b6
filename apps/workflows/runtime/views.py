"""Stored runs and steps, in the shapes that the engine, the API and events use."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Case, Expression, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Length
from django.db.models.lookups import GreaterThan

from apps.common.clock import iso
from apps.common.errors import NotFound
from apps.workflows.engine.records import StepRecord
from apps.workflows.models import Run, Step

LEFT_OUT = ""  # no JSON is empty
RUN_FIELDS = (
    *("id", "status", "outputs", "error", "workflow_id", "version_id", "trigger", "options", "dead_letter"),
    *("tokens", "cost", "created_at", "started_at", "ended_at", "event_seq"),
)


def run_view(row: Mapping[str, Any]) -> dict[str, Any]:
    """`row` has the `RUN_FIELDS`; those that a new run lacks may be left out."""
    return {
        "id": row["id"],
        "status": row["status"],
        "outputs": row.get("outputs"),
        "error": row.get("error"),
        "workflow": row["workflow_id"],
        "version": row["version_id"],
        "trigger": row["trigger"],
        "resumed_from": row["options"].get("resumed_from"),
        "dead_letter": row.get("dead_letter", False),
        "tokens": row.get("tokens", 0),
        "cost": row["cost"].normalize() + 0 if row.get("cost") else 0,
        "created_at": iso(row["created_at"]),
        "started_at": iso(row.get("started_at")),
        "ended_at": iso(row.get("ended_at")),
    }


def no_such_run() -> NotFound:
    return NotFound("The run does not exist, or is not yours to see.", ko="실행이 없거나 볼 권한이 없습니다.")


def run_row(run_id: str) -> Mapping[str, Any]:
    if row := Run.objects.filter(pk=run_id).values(*RUN_FIELDS).first():
        return row
    raise no_such_run()


def load_run(run_id: str) -> dict[str, Any]:
    return run_view(run_row(run_id))


def stored_text(column: str, longest: int | None = None) -> Expression:
    """A JSON column as it is stored, without parsing it."""
    text = Cast(column, TextField())
    if not longest:
        return text if longest is None else Value(LEFT_OUT)
    return Case(When(GreaterThan(Length(text), longest), then=Value(LEFT_OUT)), default=text, output_field=TextField())


def records_of(steps: QuerySet[Step], *, longest: int | None = None) -> list[StepRecord]:
    """Inputs and outputs of more than `longest` characters stay in the database, and are `LEFT_OUT`."""
    texts = [stored_text(name, longest) for name in ("inputs", "outputs")]
    columns = ("number", "node", "path", "attempt", "type", "status", "started_at", "ended_at", "fingerprint")
    return [StepRecord(*row[:-1], row[-1] or {}) for row in steps.values_list(*columns, *texts, "details")]  # type: ignore[call-arg]


def steps_of(run_id: str) -> QuerySet[Step]:
    return Step.objects.filter(run_id=run_id).order_by("number")
