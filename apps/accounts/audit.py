from typing import Any

from apps.accounts.models import AuditEntry, User

COMMAND_LINE = "(command line)"  # no user name has brackets


def audit(user: User | None, action: str, object_id: str = "", **detail: Any) -> None:
    """Record who did what, as in `audit(user, "workflow.publish", workflow.id, name=...)`. Never pass a secret.

    A user of None is whoever runs an `xgen` command.
    """
    actor = user.username if user else COMMAND_LINE
    AuditEntry.objects.create(actor=actor, action=action, object_id=object_id, detail=detail)
