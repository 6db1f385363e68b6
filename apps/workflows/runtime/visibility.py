"""Runs and blobs are seen through the access that their workflow and owner give."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from apps.accounts.access import permitted
from apps.accounts.models import User
from apps.workflows.models import Blob, BlobUse, Run, Workflow
from apps.workflows.runtime.views import no_such_run


def visible_runs(user: User) -> QuerySet[Run]:
    """Their own runs of the workflows that they may use, and of those they may edit all but other people's chats."""
    if user.is_admin and user.is_active:
        return Run.objects.all()
    editable, usable = (permitted(user, action, Workflow).values("pk") for action in ("edit", "use"))
    return Run.objects.filter(_edited(editable) | Q(caller=user, workflow__in=usable))


def visible_runs_in_parts(user: User, workflow_id: str | None) -> list[QuerySet[Run]]:
    """The same runs, as sets that each follow an index. Paging through their OR can read the whole table."""
    if user.is_admin or (workflow_id and may_edit(user, workflow_id)):
        return [visible_runs(user)]
    # Given the ids themselves, the planner knows how many runs they have.
    editable = list(permitted(user, "edit", Workflow).values_list("pk", flat=True))
    return [Run.objects.filter(_edited(editable)), visible_runs(user).filter(caller=user)]


def _edited(workflows: Iterable[object]) -> Q:
    return Q(workflow__in=workflows) & ~Q(trigger="chat")


def fetch_run(user: User, run_id: str) -> Run:
    if run := visible_runs(user).filter(pk=run_id).defer("inputs", "outputs").first():
        return run
    raise no_such_run()


def may_edit(user: User, workflow_id: str) -> bool:
    return permitted(user, "edit", Workflow).filter(pk=workflow_id).exists()


def may_read_blob(user: User, blob_id: str) -> bool:
    if permitted(user, "use", Blob).filter(pk=blob_id).exists():
        return True
    return visible_runs(user).filter(pk__in=BlobUse.objects.filter(blob_id=blob_id).values("run_id")).exists()
