"""Ready-made workflows, with their sample files."""

from functools import cache
from typing import Any, Literal

from django.conf import settings
from ninja import Status

from apps.accounts.access import require_editor
from apps.accounts.authentication import Request
from apps.common import exact_json, hooks
from apps.common.api import Page, Router
from apps.common.db import db
from apps.common.errors import NotFound
from apps.workflows.api.schemas import TemplateOut, WorkflowOut
from apps.workflows.api.workflows import create
from apps.workflows.engine.document import Document
from apps.workflows.runtime.files import StoredFiles

router = Router(tags=["templates"])


@cache
def templates() -> dict[str, dict[str, Any]]:
    """Those that need no set-up come first."""
    found = {path.stem: exact_json.loads(path.read_bytes()) for path in settings.WORKFLOW_TEMPLATES_DIR.glob("*.json")}
    return dict(sorted(found.items(), key=lambda entry: (len(entry[1]["needs"]), len(entry[1]["workflow"]["nodes"]))))


@router.get("/templates", response=Page[TemplateOut])
def list_templates(request: Request) -> dict[str, Any]:
    def node_types(template: dict[str, Any]) -> list[str]:
        return list(dict.fromkeys(node["type"] for node in template["workflow"]["nodes"]))

    return {
        "items": [{**template, "id": id_, "node_types": node_types(template)} for id_, template in templates().items()]
    }


@router.post("/templates/{template_id}/use", response={201: WorkflowOut})
async def use_template(request: Request, template_id: str, language: Literal["en", "ko"] = "en") -> Status[WorkflowOut]:
    """Make a draft of your own from it."""
    require_editor(request.auth)
    if not (template := (await db(templates)).get(template_id)):
        raise NotFound("There is no such template.", ko="그런 템플릿이 없습니다.")
    files, uploaded = StoredFiles(request.auth.pk), dict[str, str]()

    async def with_samples(value: Any) -> Any:
        if isinstance(value, list):
            return [await with_samples(item) for item in value]
        if not isinstance(value, dict):
            return value
        for key in value.keys() & hooks.template_values.keys():
            return await hooks.template_values[key](request.auth.pk, value[key])
        if not (name := value.get("$sample")):
            return {key: await with_samples(item) for key, item in value.items()}
        if name not in uploaded:
            content = await db((settings.WORKFLOW_TEMPLATES_DIR / "samples" / name).read_bytes)
            uploaded[name] = (await files.save(content, name)).id
        return uploaded[name]

    document = Document.model_validate(await with_samples(template["workflow"]))
    if language == "ko":
        document.name, document.description = template["title"][1], template["description"][1]
        for node in document.nodes:
            node.title = template.get("titles_ko", {}).get(node.id, node.title)
    return Status(201, await db(create, request.auth, document, draft=True))
