from django.db import models

from apps.accounts.models import Owned
from apps.common.fields import ExactJSONField
from apps.workflows.models import Blob


class Named(Owned):
    """A name for a blob that is replaced from time to time. Runs keep the one that they used."""

    name = models.CharField(max_length=200)
    blob = models.ForeignKey(Blob, on_delete=models.PROTECT, related_name="+")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="%(class)s_name")]

    def __str__(self) -> str:
        return self.name


class StoredTable(Named):
    share_kind = "table"

    columns = ExactJSONField()
    row_count = models.BigIntegerField()


class NamedFile(Named):
    share_kind = "named_file"
