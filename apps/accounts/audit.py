from typing import Any

from apps.accounts.models import AuditEntry, User


def audit(user: User, action: str, object_id: str = "", **detail: Any) -> None:
    """Record who did what, as in `audit(user, "workflow.publish", workflow.id, name=...)`. Never pass a secret."""
    AuditEntry.objects.create(actor=user.username, action=action, object_id=object_id, detail=detail)
