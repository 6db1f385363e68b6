"""TableData's temporary storage: named tables that expire. All of it blocks."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts.models import User
from apps.common.errors import UserError
from apps.mcp_nodes.models import TempTable
from apps.workflows.models import Blob
from apps.workflows.sdk import Table

MAX_TABLES = 100
RESULT_PREFIX = "result_"  # unnamed results, of which the oldest make room for new tables


@dataclass(frozen=True)
class Storage:
    caller_id: int
    acting_user_id: int
    id: str

    def _rows(self) -> QuerySet[TempTable]:
        return TempTable.objects.filter(caller_id=self.caller_id, acting_user_id=self.acting_user_id, storage=self.id)

    def tables(self) -> list[TempTable]:
        """Oldest first. Using a storage renews its life."""
        now, life = timezone.now(), timedelta(hours=settings.TABLE_DATA_HOURS)
        alive = self._rows().filter(expires_at__gt=now)
        tables = list(alive.defer("first_rows").order_by("pk"))
        if any(table.expires_at < now + life * 0.99 for table in tables):
            alive.update(expires_at=now + life)
        return tables

    def find(self, name: str) -> tuple[TempTable, Table]:
        tables = self.tables()
        for table in tables:
            if table.name.lower() == name.lower():
                return table, Table(
                    id=table.blob_id, columns=table.columns, row_count=table.row_count, rows=table.first_rows
                )
        names = ", ".join(table.name for table in tables) or "-"
        raise UserError(
            f"This storage has no table “{name}”, or it has expired. Its tables: {names}",
            ko=f"이 저장소에 “{name}” 표가 없거나 만료되었습니다. 있는 표: {names}",
            code="table_data.unknown_table",
            field="name",
        )

    def put(self, name: str, table: Table) -> TempTable:
        """Keep a new blob, in place of any table of that name."""
        Blob.objects.filter(pk=table.id).update(kept=False)  # so that it goes, if it is refused
        return self._put(name, table)

    @transaction.atomic
    def _put(self, name: str, table: Table) -> TempTable:
        User.objects.select_for_update(no_key=True).filter(pk=self.caller_id).first()  # one writer at a time
        others = [other for other in self.tables() if other.name.lower() != name.lower()]
        if len(others) >= MAX_TABLES:
            oldest = next((other for other in others if other.name.startswith(RESULT_PREFIX)), None)
            if oldest is None:
                raise UserError(
                    f"A storage holds at most {MAX_TABLES} tables. Reuse a name, or use another temp_storage_id.",
                    ko=f"저장소에는 표를 {MAX_TABLES}개까지 둘 수 있습니다. 이름을 재사용하거나 다른 저장소를 쓰세요.",
                    field="name",
                )
            others.remove(oldest)
        _release(self._rows().exclude(pk__in=[other.pk for other in others]))
        Blob.objects.filter(pk=table.id).update(kept=True)
        return TempTable.objects.create(
            caller_id=self.caller_id,
            acting_user_id=self.acting_user_id,
            storage=self.id,
            name=name,
            blob_id=table.id,
            columns=[column.model_dump() for column in table.columns],
            row_count=table.row_count,
            first_rows=table.rows,
            expires_at=timezone.now() + timedelta(hours=settings.TABLE_DATA_HOURS),
        )


def _release(tables: QuerySet[TempTable]) -> None:
    Blob.objects.filter(pk__in=tables.values("blob_id")).update(kept=False)
    tables.delete()


@transaction.atomic
def delete_expired() -> None:
    _release(TempTable.objects.filter(expires_at__lte=timezone.now()))
