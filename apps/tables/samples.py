from django.conf import settings

from apps.accounts.access import user_by_id
from apps.common.db import db
from apps.tables import naming
from apps.tables.models import NamedFile
from apps.workflows.runtime.files import StoredFiles


async def sample_named_file(user_id: int, wanted: dict[str, str]) -> str:
    """A template's `{"$named_file": {"name": ..., "sample": ...}}`. A file that the user already has is left alone."""
    name, sample = wanted["name"], wanted["sample"]
    if not await db(lambda: naming.find(user_by_id(user_id), "use", NamedFile, name)):
        content = await db((settings.WORKFLOW_TEMPLATES_DIR / "samples" / sample).read_bytes)
        file = await StoredFiles(user_id).save(content, sample)
        await db(naming.replace, NamedFile, user_id, name, None, file.id)
    return name
