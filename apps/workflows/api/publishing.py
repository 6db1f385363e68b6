from typing import Any

from django.db import transaction
from django.db.models import Max
from ninja import Status

from apps.accounts.access import fetch
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common.api import Page, Router
from apps.common.db import db
from apps.common.errors import NotFound, Problems, UserError
from apps.workflows.api.paging import Limit, page
from apps.workflows.api.schemas import FormOut, Label, Publish, TestResult, VersionOut, VersionSummary, WorkflowOut
from apps.workflows.api.workflows import workflow_out
from apps.workflows.models import Version, Workflow
from apps.workflows.runtime import dependencies
from apps.workflows.runtime.plans import Target, draft_target, published_target
from apps.workflows.runtime.saved_tests import run_saved_tests

router = Router(tags=["workflows"])


def _sound_draft(user: User, workflow_id: str) -> Target:
    target = draft_target(fetch(user, "edit", Workflow, pk=workflow_id), user.pk)
    missing = dependencies.missing(target.plan, user.pk, workflow_id)
    # Where the error port is wired, the author has said how the run goes on without it.
    unhandled = [problem for problem in missing if not (problem.node and target.plan.nodes[problem.node].catches)]
    if problems := target.plan.problems + unhandled:
        raise Problems(problems)
    return target


@router.post("/workflows/{workflow_id}/tests", response=list[TestResult])
async def run_tests(request: Request, workflow_id: str) -> list[dict[str, Any]]:
    """Run the draft's saved test cases."""
    return await run_saved_tests(await db(_sound_draft, request.auth, workflow_id), request.auth.pk)


@router.post("/workflows/{workflow_id}/publish", response=WorkflowOut)
async def publish(request: Request, workflow_id: str, body: Publish = Publish()) -> WorkflowOut:  # noqa: B008
    """Make the draft the version that triggers and the API run. What it names must be there, and its tests pass."""
    tested = await db(_sound_draft, request.auth, workflow_id)
    results = [] if body.skip_tests else await run_saved_tests(tested, request.auth.pk)
    if failures := [result for result in results if not result["passed"]]:
        raise Problems([_test_failure(result) for result in failures])
    return await db(_publish, request.auth, tested, body.label)


def _test_failure(result: dict[str, Any]) -> UserError:
    differing = ", ".join(difference["output"] for difference in result["differences"])
    error = result["error"] or {"message": f"It differs in: {differing}.", "message_ko": f"다른 출력: {differing}"}
    return UserError(
        f"The test “{result['name']}” failed. {error['message']}",
        ko=f"테스트 “{result['name']}” 실패. {error['message_ko']}",
        code="test.failed",
    )


def _add_version(workflow: Workflow, user: User, label: str, revision: int, document: Any) -> Version:
    """The caller has locked the workflow."""
    number = (workflow.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    return workflow.versions.create(number=number, label=label, revision=revision, document=document, author=user)


@transaction.atomic
def _publish(user: User, tested: Target, label: str) -> WorkflowOut:
    workflow = Workflow.objects.select_for_update(no_key=True).get(pk=tested.workflow_id)
    draft, current = Version.objects.get(pk=tested.version_id), workflow.published
    if not current or (current.document, current.author_id, current.label) != (draft.document, user.pk, label):
        workflow.published = _add_version(workflow, user, label, draft.revision, draft.document)
        workflow.save(update_fields=["published"])
        audit(user, "workflow.publish", workflow.pk, name=workflow.name, version=workflow.published.number)
    return workflow_out(user, workflow, tested.plan if workflow.revision == draft.revision else None)


@router.post("/workflows/{workflow_id}/unpublish", response=WorkflowOut)
def unpublish(request: Request, workflow_id: str) -> WorkflowOut:
    workflow = fetch(request.auth, "edit", Workflow, pk=workflow_id)
    workflow.published = None
    workflow.save(update_fields=["published"])
    audit(request.auth, "workflow.unpublish", workflow.pk, name=workflow.name)
    return workflow_out(request.auth, workflow)


@router.get("/workflows/{workflow_id}/form", response=FormOut)
def get_form(request: Request, workflow_id: str) -> FormOut:
    target = published_target(request.auth.pk, workflow_id)
    document, inputs = target.plan.document, [item.model_dump() for item in target.inputs]
    return FormOut(
        id=workflow_id, name=document.name, description=document.description, chat=document.settings.chat, inputs=inputs
    )


def _summary(workflow: Workflow, version: Version) -> dict[str, Any]:
    facts = {"id": version.pk, "number": version.number, "label": version.label, "author": version.author.username}
    return facts | {"created_at": version.created_at.isoformat(), "is_published": version.pk == workflow.published_id}


@router.get("/workflows/{workflow_id}/versions", response=Page[VersionSummary])
def list_versions(request: Request, workflow_id: str, cursor: int | None = None, limit: Limit = 100) -> dict[str, Any]:
    workflow = fetch(request.auth, "edit", Workflow, pk=workflow_id)
    versions = workflow.versions.filter(number__lt=cursor or 2**31 - 1).select_related("author").defer("document")
    found = list(versions.order_by("-number")[: limit + 1])
    return page(found, limit, lambda version: _summary(workflow, version), lambda version: version.number)


@router.post("/workflows/{workflow_id}/versions", response={201: VersionSummary})
@transaction.atomic
def keep_version(request: Request, workflow_id: str, body: Label) -> Status[dict[str, Any]]:
    """Keep the draft as a named version, even with problems. What is published does not change."""
    fetch(request.auth, "edit", Workflow, pk=workflow_id)
    workflow = Workflow.objects.select_for_update(no_key=True).get(pk=workflow_id)
    version = _add_version(workflow, request.auth, body.label, workflow.revision, workflow.draft)
    return Status(201, _summary(workflow, version))


def _version(user: User, workflow_id: str, version_id: str) -> tuple[Workflow, Version]:
    workflow = fetch(user, "edit", Workflow, pk=workflow_id)
    if version := workflow.versions.filter(pk=version_id).first():
        return workflow, version
    raise NotFound("The workflow has no such version.", ko="그런 버전이 없습니다.")


@router.get("/workflows/{workflow_id}/versions/{version_id}", response=VersionOut)
def get_version(request: Request, workflow_id: str, version_id: str) -> VersionOut:
    workflow, version = _version(request.auth, workflow_id, version_id)
    return VersionOut(**_summary(workflow, version), document=version.document)


@router.patch("/workflows/{workflow_id}/versions/{version_id}", response=VersionSummary)
def name_version(request: Request, workflow_id: str, version_id: str, body: Label) -> VersionSummary:
    workflow, version = _version(request.auth, workflow_id, version_id)
    version.label = body.label
    version.save(update_fields=["label"])
    return VersionSummary(**_summary(workflow, version))
