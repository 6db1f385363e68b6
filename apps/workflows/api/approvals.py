from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common import signals
from apps.common.api import Page, Router
from apps.common.clock import iso
from apps.common.db import db
from apps.workflows.api.paging import Limit, page
from apps.workflows.api.schemas import ApprovalOut, Decide
from apps.workflows.models import Approval, Run
from apps.workflows.runtime import approvals, sweeper
from apps.workflows.runtime.visibility import visible_runs

router = Router(tags=["approvals"])


def _with_details(found: QuerySet[Approval], user: User) -> QuerySet[Any]:
    seen = Exists(visible_runs(user).filter(pk=OuterRef("run_id")))
    named = found.annotate(workflow_name=F("run__workflow__name"), run_status=F("run__status"), can_open_run=seen)
    return named.prefetch_related("approvers").order_by("-id")


def _view(approval: Any, user: User) -> ApprovalOut:
    names = [approver.username for approver in approval.approvers.all()]
    outcome = "cancelled" if approval.outcome == "pending" and approval.run_status in Run.FINAL else approval.outcome
    return ApprovalOut(
        **{name: getattr(approval, name) for name in ("id", "workflow_name", "node", "title", "decided_by", "comment")},
        **{name: iso(getattr(approval, name)) for name in ("created_at", "expires_at", "decided_at")},
        **approval.request,
        run=approval.run_id,
        can_open_run=approval.can_open_run,
        approvers=names,
        outcome=outcome,
        can_decide=outcome == "pending" and user.username in names,
    )


@router.get("/approvals", response=Page[ApprovalOut])
def list_approvals(
    request: Request, outcome: str | None = None, run: str | None = None, cursor: str | None = None, limit: Limit = 100
) -> dict[str, Any]:
    """Those put to you, and those of the runs that you may see. Newest first."""
    found = approvals.visible_approvals(request.auth).filter(id__lt=cursor or "g")
    if run:
        found = found.filter(run_id=run)
    if outcome in ("pending", "cancelled"):
        ended = Q(run__status__in=Run.FINAL)
        found = found.filter(ended if outcome == "cancelled" else ~ended, outcome="pending")
    elif outcome:
        found = found.filter(outcome=outcome)
    listed = list(_with_details(found, request.auth)[: limit + 1])
    return page(listed, limit, lambda a: _view(a, request.auth), lambda a: a.pk)


@router.post("/approvals/{approval_id}/decide", response=ApprovalOut)
async def decide(request: Request, approval_id: str, body: Decide) -> ApprovalOut:
    """The first decision counts. Repeating it changes nothing; contradicting it gives 409."""
    approval = await db(approvals.decide, request.auth, approval_id, body.approve, body.comment)
    sweeper.send(await db(sweeper.wake_if_due, approval.run_id))
    signals.send("run", approval.run_id)
    decided = Approval.objects.filter(pk=approval_id)
    return await db(lambda: _view(_with_details(decided, request.auth).get(), request.auth))
