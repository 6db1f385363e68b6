from pydantic import BaseModel

from apps.accounts.access import require_editor
from apps.accounts.authentication import Request
from apps.agents.model import only_connection
from apps.common.api import Router
from apps.common.db import db
from apps.connections.checking import attempt
from apps.connections.opening import open_for
from apps.connections.providers.client import list_models
from apps.connections.providers.settings import ModelSettings

router = Router()


class ModelsOut(BaseModel):
    items: list[str]
    default_model: str


@router.get("/models", response=ModelsOut)
async def list_connection_models(request: Request, connection: str = "") -> ModelsOut:
    """The models that a connection offers. Its name may be left out if you have only one."""
    require_editor(request.auth)
    name = connection or await db(only_connection, request.auth.pk)
    opened = await open_for(request.auth.pk, name, ModelSettings)
    return ModelsOut(items=await attempt(opened, list_models(opened)), default_model=opened.settings.default_model)
