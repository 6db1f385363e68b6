from django.db import models

from apps.accounts.models import Owned, User
from apps.common import recent
from apps.common.fields import ExactJSONField, id_field
from apps.workflows.models import Blob

DEFAULT_MODEL_CHARS = 200_000
DEFAULT_IDLE_SECONDS = 300


class McpServer(Owned):
    share_kind = "mcp_server"

    class Kind(models.TextChoices):
        STDIO = "stdio"
        HTTP = "http"
        PLAYWRIGHT = "playwright"

    name = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=16, choices=Kind.choices)
    target = models.TextField()  # a command line or a URL
    variables = ExactJSONField(default=dict)  # environment variables or headers
    secrets = models.TextField()  # more of the same, encrypted
    revision = models.PositiveIntegerField(default=1)  # rises when open connections must be replaced
    tools = ExactJSONField(default=list)  # as last listed, so that forms and agents need no process
    allowed_tools = ExactJSONField(default=list)
    max_model_chars = models.PositiveIntegerField(default=DEFAULT_MODEL_CHARS)
    idle_seconds = models.PositiveIntegerField(default=DEFAULT_IDLE_SECONDS)

    def __str__(self) -> str:
        return self.name


class TempTable(models.Model):
    """A table in TableData's temporary storage."""

    id = id_field()
    caller = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", db_index=False)
    # Whose files it was loaded from. A caller cannot reach around a workflow to its publisher's data.
    acting_user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", db_index=False)
    storage = models.CharField(max_length=200)
    name = models.CharField(max_length=100)
    blob = models.OneToOneField(Blob, on_delete=models.CASCADE, related_name="+")
    columns = ExactJSONField()
    row_count = models.BigIntegerField()
    first_rows = ExactJSONField()  # those of its handle, so that describing it opens no file
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["caller", "acting_user", "storage", "name"], name="temp_table_name")
        ]


recent.watch(McpServer)
