"""Questions to people. Each is decided once: by whoever comes first, or by its time limit."""

import time
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from apps.accounts.audit import audit
from apps.accounts.models import Share, User
from apps.common.clock import iso
from apps.common.errors import Conflict, Forbidden, NotFound, UserError
from apps.workflows.engine.host import Question
from apps.workflows.models import Approval, Blob, Run
from apps.workflows.runtime.visibility import visible_runs
from apps.workflows.sdk import Decision
from apps.workflows.sdk.handles import handle_ids


def answer(run_id: str, caller_id: int, question: Question) -> Decision | None:
    asked = Approval.objects.filter(run_id=run_id, key=question.key)
    approval = asked.first() or _ask(run_id, caller_id, question)
    if approval.outcome == "pending" and approval.expires_at is not None and approval.expires_at <= time.time():
        asked.filter(outcome="pending").update(outcome="timeout", decided_at=time.time())
        approval = asked.get()
    if approval.outcome == "pending":
        return None
    return Decision(approval.outcome, approval.decided_by or None, iso(approval.decided_at), approval.comment)


def users_named(names: Sequence[str]) -> list[User]:
    users = list(User.objects.filter(username__in=names, is_active=True))
    if unknown := ", ".join(set(names) - {user.username for user in users}):
        raise UserError(f"There is no user “{unknown}”.", ko=f"“{unknown}” 사용자가 없습니다.", field="approvers")
    return users


@transaction.atomic
def _ask(run_id: str, caller_id: int, question: Question) -> Approval:
    approvers = users_named(question.approvers) or list(User.objects.filter(pk=caller_id, is_active=True))
    approval = Approval.objects.create(
        run_id=run_id,
        key=question.key,
        node=question.node,
        title=question.title.replace("\0", ""),
        request={"message": question.message, "details": question.details},
        expires_at=question.expires_at,
    )
    approval.approvers.set(approvers)
    for blob_id in set(handle_ids(question.details)):
        for user in approvers:
            Share.objects.get_or_create(kind=Blob.share_kind, object_id=blob_id, user=user, defaults={"level": "use"})
    return approval


def visible_approvals(user: User) -> QuerySet[Approval]:
    """Those put to the user, and those of the runs that they see."""
    theirs = Approval.approvers.through.objects.filter(user_id=user.pk).values("approval_id")
    return Approval.objects.filter(Q(pk__in=theirs) | Q(run__in=visible_runs(user).values("pk")))


@transaction.atomic
def decide(user: User, approval_id: str, approve: bool, comment: str) -> Approval:
    """Saying the same again changes nothing. The caller then wakes the run."""
    approval = visible_approvals(user).filter(pk=approval_id).first()
    if approval is None:
        raise NotFound("There is no such approval.", ko="승인 요청이 없습니다.")
    if not approval.approvers.filter(pk=user.pk).exists():
        raise Forbidden("Only its approvers may decide it.", ko="지정된 승인자만 결정할 수 있습니다.")
    outcome, now = "approved" if approve else "rejected", time.time()
    live = Run.objects.filter(pk=approval.run_id, cancel_requested=False).exclude(status__in=Run.FINAL)
    undecided = Approval.objects.filter(Q(expires_at=None) | Q(expires_at__gt=now), pk=approval_id, outcome="pending")
    if live.update(poked=True) and undecided.update(
        outcome=outcome, decided_by=user.username, comment=comment, decided_at=now
    ):
        live.filter(status="waiting").update(due_at=now)
        audit(user, f"approval.{outcome}", approval.pk, run=approval.run_id, title=approval.title[:200])
    approval.refresh_from_db()
    if approval.outcome != outcome:
        raise Conflict(
            "It can no longer be decided: it was decided otherwise, timed out, or its run has ended.",
            ko="이미 결정되었거나, 기한이 지났거나, 실행이 끝나 더는 결정할 수 없습니다.",
            code="approval.closed",
        )
    return approval
