"""Deleting runs, workflows and blobs, by index and in batches."""

from collections.abc import Sequence
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from apps.accounts.models import Share
from apps.workflows.models import Approval, Blob, BlobUse, Run, Step, Workflow

BATCH = 500
UNUSED_GRACE = timedelta(hours=1)  # a blob is saved a moment before whatever keeps it


def delete_runs(run_ids: Sequence[str]) -> None:
    """With their steps and approvals. Their blobs go with `delete_unused_blobs`."""
    for start in range(0, len(run_ids), BATCH):
        ids = list(run_ids[start : start + BATCH])
        with transaction.atomic():
            # The run first: after that its worker's fence fails, and no step can follow.
            Run.objects.filter(pk__in=ids).only("id").delete()
            for model in (Step, BlobUse, Approval):
                model.objects.filter(run_id__in=ids).delete()


def unused(blobs: QuerySet[Blob]) -> QuerySet[Blob]:
    return blobs.filter(~Exists(BlobUse.objects.filter(blob=OuterRef("pk"))), kept=False)


def delete_blobs(blobs: QuerySet[Blob]) -> int:
    deleted = 0
    while batch := list(blobs[:BATCH]):
        ids = [blob.pk for blob in batch]
        blobs.filter(pk__in=ids).delete()
        spared = set(Blob.objects.filter(pk__in=ids).values_list("pk", flat=True))
        gone = [blob for blob in batch if blob.pk not in spared]
        Share.objects.filter(kind=Blob.share_kind, object_id__in=[blob.pk for blob in gone]).delete()
        for blob in gone:
            default_storage.delete(blob.storage_name)
        deleted += len(gone)
    return deleted


def delete_unused_blobs() -> int:
    return delete_blobs(unused(Blob.objects.filter(created_at__lt=timezone.now() - UNUSED_GRACE)))


def delete_workflow(workflow: Workflow) -> None:
    workflow.published = None
    workflow.save(update_fields=["published"])
    while run_ids := list(workflow.runs.values_list("pk", flat=True)[:BATCH]):
        delete_runs(run_ids)
    Share.objects.filter(kind=Workflow.share_kind, object_id=workflow.pk).delete()
    workflow.delete()
