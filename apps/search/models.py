"""Documents and passages live here. Qdrant holds only what can be rebuilt from them."""

from django.conf import settings
from django.db import models

from apps.accounts.models import Owned, User
from apps.common import recent
from apps.common.fields import ExactJSONField, id_field
from apps.search.embedding.embedder import Embedder
from apps.workflows.models import Blob


class Collection(Owned):
    share_kind = "collection"

    name = models.CharField(max_length=100, unique=True)  # what workflows call it
    description = models.TextField(blank=True)


class Job(models.Model):
    """The background work on one collection. One worker at a time holds it, so writes to an index are in order."""

    collection = models.OneToOneField(Collection, on_delete=models.CASCADE, primary_key=True, related_name="job")
    due_at = models.FloatField(null=True, db_index=True)  # null: nothing to do
    requests = models.BigIntegerField(default=0)  # counts changes, so that one made during the work is not missed
    holder = models.CharField(max_length=32, blank=True)
    held_until = models.FloatField(default=0)
    download_percent = models.PositiveSmallIntegerField(null=True)
    error = ExactJSONField(null=True)


class Index(models.Model):
    """One collection in Qdrant. While a new one is building, the old one serves."""

    class State(models.TextChoices):
        SERVING = "serving"
        BUILDING = "building"
        RETIRED = "retired"  # to be dropped from Qdrant

    id = id_field()
    collection = models.ForeignKey(Collection, on_delete=models.SET_NULL, null=True, related_name="indexes")
    state = models.CharField(max_length=16, choices=State.choices)
    connection = models.CharField(max_length=100, blank=True)
    model = models.CharField(max_length=200)
    chosen_by = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+")
    dimensions = models.PositiveIntegerField(null=True)  # null until its first point, when Qdrant's side is made
    average_length = models.FloatField(default=0)  # of a passage, in terms, as its BM25 weights assume
    through = models.BigIntegerField(default=0)  # it holds the collection's chunks up to this id

    @property
    def store_name(self) -> str:
        return f"{settings.NAMESPACE}_{self.id}"

    @property
    def embedder(self) -> Embedder:
        return Embedder(self.connection, self.model, self.chosen_by_id or 0)


class Document(models.Model):
    """One version of a document. A replacement is a new row, which retires the old one when it is ready."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        INDEXING = "indexing"
        READY = "ready"
        FAILED = "failed"
        REMOVED = "removed"  # its points are still to be deleted

    id = id_field()
    collection = models.ForeignKey(Collection, on_delete=models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)
    status = models.CharField(max_length=16, choices=Status.choices, default=Status.QUEUED)
    blob = models.ForeignKey(Blob, on_delete=models.SET_NULL, null=True, related_name="+")
    metadata = ExactJSONField(default=dict)
    error = ExactJSONField(null=True)
    scanned_pages = models.JSONField(default=list)
    passages = models.PositiveIntegerField(default=0)
    last_chunk = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    source = ExactJSONField(null=True)  # text or rows, until they are ready as chunks

    class Meta:
        indexes = [models.Index(fields=["collection", "status", "id"]), models.Index(fields=["collection", "name"])]


class Chunk(models.Model):
    """A passage. Its id is that of its point."""

    collection = models.ForeignKey(Collection, on_delete=models.CASCADE, related_name="chunks", db_index=False)
    document = models.ForeignKey(Document, on_delete=models.CASCADE, related_name="chunks")
    length = models.PositiveIntegerField()  # in terms
    digest = models.CharField(max_length=32, db_index=True)  # of the text that is embedded
    page = models.PositiveIntegerField(null=True)
    row = models.PositiveIntegerField(null=True)
    metadata = ExactJSONField(null=True)  # a row's own, on top of the document's
    heading = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["collection", "id", "length"])]


class Embedding(models.Model):
    """Kept so that neither a rebuild nor the unchanged part of a replaced document is computed, or paid for, again."""

    collection = models.ForeignKey(Collection, on_delete=models.CASCADE, related_name="embeddings", db_index=False)
    embedder = models.CharField(max_length=301)
    digest = models.CharField(max_length=32)
    vector = models.BinaryField()  # half-precision floats

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "digest", "embedder"], name="embedding_once")]


class Question(models.Model):
    """A question whose answer is known, for measuring search."""

    collection = models.ForeignKey(Collection, on_delete=models.CASCADE, related_name="questions")
    text = models.TextField()
    document = models.CharField(max_length=255, blank=True)
    phrase = models.TextField(blank=True)


recent.watch(Collection, Index)
