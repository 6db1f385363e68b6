"""Versions, compiled once and remembered."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from apps.accounts.access import fetch, user_by_id
from apps.common.errors import Conflict, NotFound
from apps.workflows.engine.compiler import compile_document
from apps.workflows.engine.document import Document
from apps.workflows.engine.inputs import Input, declared_inputs
from apps.workflows.engine.plan import Plan
from apps.workflows.models import Version, Workflow


@dataclass(frozen=True)
class Target:
    """A version that can be run."""

    workflow_id: str
    version_id: str
    author_id: int
    is_draft: bool
    plan: Plan

    @property
    def name(self) -> str:
        return self.plan.document.name

    @cached_property
    def inputs(self) -> list[Input]:
        return declared_inputs(self.plan)

    def principal_id(self, caller_id: int) -> int:
        """Whose connections and files a run of it uses."""
        return caller_id if self.is_draft else self.author_id


@lru_cache(maxsize=512)
def target_of(version_id: str) -> Target:
    version = Version.objects.filter(pk=version_id).first()
    if version is None:
        raise NotFound("The workflow has been deleted.", ko="워크플로가 삭제되었습니다.")
    plan = compile_document(Document.model_validate(version.document))
    return Target(version.workflow_id, version.id, version.author_id, version.number is None, plan)


def published_target(user_id: int, workflow_id: str) -> Target:
    workflow = fetch(user_by_id(user_id), "use", Workflow, pk=workflow_id)
    if workflow.published_id is None:
        raise Conflict(
            f"“{workflow.name}” is not published yet. Publish it first.",
            ko=f"“{workflow.name}”은(는) 아직 게시되지 않았습니다. 먼저 게시하세요.",
            code="workflow.unpublished",
        )
    return target_of(workflow.published_id)


def draft_target(workflow: Workflow, author_id: int) -> Target:
    """A version that holds the draft as it is now."""
    versions = workflow.versions.filter(number=None, revision=workflow.revision)
    version_id = versions.values_list("pk", flat=True).first()
    if version_id is None:
        version_id = workflow.versions.create(
            revision=workflow.revision, document=workflow.draft, author_id=author_id
        ).pk
    return target_of(version_id)
