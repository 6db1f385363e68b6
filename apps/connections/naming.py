"""Workflows name their connections, and published versions never change. So a renamed one keeps its former names."""

from collections.abc import Iterable

from apps.accounts import access
from apps.accounts.models import User
from apps.common.errors import Conflict
from apps.common.hooks import connection_users
from apps.connections.models import Connection


def usable_named(user: User, name: str) -> Connection | None:
    usable = access.permitted(user, "use", Connection)
    return usable.filter(name=name).first() or _once_named(usable.exclude(former_names=[]), name)


def _once_named(rows: Iterable[Connection], name: str) -> Connection | None:
    return next((row for row in rows if name in row.former_names), None)


def rename(row: Connection, name: str) -> None:
    if name != row.name:
        row.name, row.former_names = name, [*(former for former in row.former_names if former != name), row.name]


def claim_name(row: Connection) -> None:
    """Another connection's former name is free only once nothing uses it, or its workflows would change hands."""
    holder = _once_named(Connection.objects.exclude(former_names=[]).exclude(pk=row.pk), row.name)
    if holder is None:
        return
    if any(find([row.name]) for find in connection_users):
        raise Conflict(
            f"Workflows still reach a renamed connection as “{row.name}”. Choose another name.",
            ko=f"이름을 바꾼 연결을 아직 “{row.name}”(으)로 쓰는 워크플로가 있습니다. 다른 이름을 고르세요.",
            field="name",
        )
    holder.former_names.remove(row.name)
    holder.save(update_fields=["former_names"])


def require_unused(user: User, row: Connection) -> None:
    """Name only what the user may see, and count the rest."""
    count, names = 0, list[str]()
    for find in connection_users:
        if found := find([row.name, *row.former_names]):
            count += len(found)
            visible = access.permitted(user, "use", type(found[0])).filter(pk__in=[one.pk for one in found[:500]])
            names += [f"“{name}”" for name in visible.values_list("name", flat=True)[:5]]
    if count:
        listed = f": {', '.join(names)}{', …' if count > len(names) else ''}" if names else ""
        raise Conflict(
            f"“{row.name}” is used by {count} of the workflows and collections{listed}. They would fail without it.",
            ko=f"“{row.name}” 연결을 쓰는 워크플로·컬렉션이 {count}개 있습니다{listed}. 삭제하면 이들은 실패합니다.",
            code="connection.in_use",
        )
