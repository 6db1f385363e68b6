"""Answers that a workflow's earlier runs have paid for. Their steps are the cache, so retention covers it."""

from typing import Any

from apps.workflows.models import Run, Step
from apps.workflows.sdk import Context

# Each run records the answers that it reuses, so they last for as long as they are used.
RUNS = 50
FEWEST_READ = 20_000


def earlier_answers(ctx: Context, row_count: int) -> dict[int, Any]:
    """By the key of their step, which stands for the model, the instructions and the row."""
    workflow = Run.objects.values_list("workflow_id", flat=True).get(id=ctx.run_id)
    runs = Run.objects.filter(workflow=workflow, id__lt=ctx.run_id).order_by("-id").values_list("id", flat=True)
    prefix = f"{ctx.key}:"
    steps = Step.objects.filter(
        run_id__in=list(runs[:RUNS]), type="llm.per_row", status="succeeded", path__startswith=prefix
    )
    newest = steps.order_by("-run_id").values_list("path", "outputs")[: max(FEWEST_READ, 3 * row_count)]
    return {int(key): outputs for path, outputs in reversed(list(newest)) if (key := path[len(prefix) :]).isdecimal()}
