"""What a run takes over from earlier ones: their steps' results, and the files in those."""

from collections.abc import Mapping
from typing import Any

from apps.workflows.engine.records import StepRecord
from apps.workflows.models import BlobUse
from apps.workflows.runtime.files import use_blobs
from apps.workflows.runtime.views import records_of, steps_of

Key = tuple[str, str, str]  # node, path and fingerprint


def reusable_steps(run_ids: list[str], resuming: bool) -> dict[Key, StepRecord]:
    """The newest of each. Resuming keeps to the error ports that a run took; the editor tries failures again."""
    found: dict[Key, StepRecord] = {}

    def unseen(steps: list[StepRecord]) -> dict[Key, StepRecord]:
        return {
            key: step
            for step in steps
            if (key := (step.node, step.path, step.fingerprint)) not in found
            and "partial" not in step.details
            and step.details.get("origin") != "pinned"
        }

    for run_id in sorted(run_ids, reverse=True):
        steps = steps_of(run_id).filter(outputs__isnull=False, **({} if resuming else {"status": "succeeded"}))
        if found:  # older runs mostly repeat the newest, so look before reading their data
            numbers = [step.number for step in unseen(records_of(steps, longest=0)).values()]
            steps = steps.filter(number__range=(min(numbers), max(numbers))) if numbers else steps.none()
        found |= unseen(records_of(steps))
    return found


def adopt_blobs(run_id: str, options: Mapping[str, Any], blob_ids: list[str]) -> None:
    """Only those that the earlier runs or the pins really had: a result may hold any text that looks like a handle."""
    from_runs = BlobUse.objects.filter(run_id__in=options.get("reuse", ()), blob_id__in=blob_ids)
    pinned = (blob_id for pin in options.get("pins", {}).values() for blob_id in pin["blobs"])
    use_blobs(run_id, [*from_runs.values_list("blob_id", flat=True), *pinned])
