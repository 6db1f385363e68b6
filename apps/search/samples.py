"""The collection that a template searches: `{"$collection": {"name": ..., "samples": [file names]}}`."""

from itertools import count
from typing import Any

from django.conf import settings

from apps.common.db import db
from apps.search import documents, indexes
from apps.search.embedding.embedder import Embedder
from apps.search.models import Collection
from apps.workflows.runtime.files import StoredFiles


async def sample_collection(user_id: int, wanted: dict[str, Any]) -> str:
    """Make it, start indexing, and return its name. One that the user made before is left as it is."""
    collection, is_new = await db(_own_collection, user_id, wanted["name"])
    for name in wanted["samples"] if is_new else ():
        content = await db((settings.WORKFLOW_TEMPLATES_DIR / "samples" / name).read_bytes)
        saved = await StoredFiles(user_id).save(content, name)
        await db(documents.add, collection.id, [documents.NewDocument(name, blob_id=saved.id)])
    return collection.name


def _own_collection(user_id: int, name: str) -> tuple[Collection, bool]:
    others = Collection.objects.exclude(owner_id=user_id)
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    free = next(candidate for candidate in names if not others.filter(name=candidate).exists())
    if found := Collection.objects.filter(owner_id=user_id, name=free).first():
        return found, False
    indexes.start_collection(made := Collection(owner_id=user_id, name=free), Embedder())
    return made, True
