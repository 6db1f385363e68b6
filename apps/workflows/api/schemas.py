from typing import Any, Literal

from pydantic import BaseModel, Field

from apps.common.api import Body
from apps.workflows.engine.document import Amount, Document, Name
from apps.workflows.sdk import Text

RunStatus = Literal["queued", "running", "waiting", "succeeded", "failed", "cancelled"]
StepStatus = Literal["running", "waiting", "succeeded", "failed", "cancelled", "skipped"]


class Problem(BaseModel):
    """A fault in a graph, a step or a request. `field` is a dotted path, such as `values.total`."""

    code: str
    message: str
    message_ko: str
    field: str | None = None
    node: str | None = None
    path: str | None = None


class NodeType(BaseModel):
    type: str
    version: int
    title: Text
    description: Text
    category: str
    icon: str
    keywords: list[str]
    summary: list[str]
    params: dict[str, Any] = Field(description="JSON schema, with `x-ui` on each field.")
    outputs: dict[str, Any] | None
    ports: list[str] = Field(description="With default parameters; see `NodeFacts`.")
    port_titles: dict[str, Text]
    in_ports: list[str]
    takes: str | None
    gives: str | None
    loop_fields: list[str]


class FunctionOut(BaseModel):
    name: str
    signature: str
    group: str
    description: Text
    example: str
    result: Any


class Catalogue(BaseModel):
    nodes: list[NodeType]
    functions: list[FunctionOut]


class NodeFacts(BaseModel):
    """What follows from a node's parameters."""

    ports: list[str]
    outputs: list[str] | None
    effect: str


class Validation(BaseModel):
    problems: list[Problem]
    nodes: dict[str, NodeFacts]


class WorkflowSummary(BaseModel):
    id: str
    name: str
    description: str
    owner: str
    can_edit: bool
    can_manage: bool
    published_version: int | None
    has_unpublished_changes: bool
    chat: bool
    updated_at: str
    last_run_status: RunStatus | None = None


class WorkflowOut(WorkflowSummary):
    revision: int
    document: Document
    validation: Validation
    pins: dict[str, Any] = Field(description="Pinned outputs, by node.")


class SaveDraft(Body):
    revision: int = Field(description="The revision that the edit was made against. Any other gives 409.")
    document: Document


class Saved(BaseModel):
    revision: int
    validation: Validation


class FormOut(BaseModel):
    """The published version, for people who only run it."""

    id: str
    name: str
    description: str
    chat: bool
    inputs: list[dict[str, Any]] = Field(description="The start node's inputs.")


class Publish(Body):
    label: str = Field("", max_length=200, pattern=r"^[^\x00]*$")
    skip_tests: bool = False


class Label(Body):
    label: Name


class VersionSummary(BaseModel):
    id: str
    number: int | None
    label: str
    author: str
    created_at: str
    is_published: bool


class VersionOut(VersionSummary):
    document: Document


class TestResult(BaseModel):
    __test__ = False

    name: str
    passed: bool
    run: str | None
    error: Problem | None
    differences: list[dict[str, Any]] = Field(description="Each has `output`, `expected` and `actual`.")


class StartRun(Body):
    inputs: dict[str, Any] = {}


class StartDraftRun(StartRun):
    until: str | None = Field(None, description="Run only this node and its ancestors, reusing their outside calls.")
    force: list[str] = Field([], description="Nodes to run even if unchanged. Outside calls before them are reused.")
    reuse: bool = Field(True, description="Take unchanged results from your recent runs of the draft.")


class Resume(Body):
    use: Literal["same", "draft", "published"] = Field("same", description="Which graph the new run follows.")
    token_budget: int | None = Field(None, ge=0)
    cost_budget: Amount | None = None


class RunOut(BaseModel):
    id: str
    status: RunStatus
    outputs: dict[str, Any] | None = Field(description="Null until it succeeds.")
    error: Problem | None
    workflow: str
    version: str
    trigger: str
    resumed_from: str | None
    dead_letter: bool
    tokens: int
    cost: Amount
    created_at: str
    started_at: str | None
    ended_at: str | None


class RunDetail(BaseModel):
    """What a run ran on."""

    workflow_name: str
    version_number: int | None
    caller: str
    inputs: dict[str, Any]
    document: Document | None = Field(description="Null for those who may only run the workflow.")


class StepOut(BaseModel):
    number: int
    node: str
    path: str = Field(
        description='"" at the top, and like "teams:2/members:0" within loops, batches and sub-workflows.'
    )
    attempt: int
    type: str
    status: StepStatus
    started_at: str
    ended_at: str | None
    inputs: Any = None
    outputs: Any = None
    ports: list[str] = Field([], description="The ports it left by.")
    error: Problem | None = None
    logs: list[str] = []
    usage: dict[str, Any] | None = Field(None, description="`input_tokens`, `output_tokens` and `cost`.")
    progress: dict[str, Any] | None = Field(None, description="`done` and `total`.")
    origin: Literal["reused", "pinned"] | None = None
    partial: bool = Field(False, description="Some of its items failed; resuming the run retries them.")
    title: str | None = None


class Sample(BaseModel):
    """A node's latest result in your runs of the draft."""

    run: str
    step: StepOut
    stale: bool = Field(description="It, or something before it, has been edited since.")


class Preview(Body):
    node: str
    value: Any = Field(description="A parameter's value, with its expressions.")


class Previewed(BaseModel):
    value: Any = None
    error: Problem | None = None


class Pin(Body):
    run: str
    step: int


class ApprovalOut(BaseModel):
    id: str
    run: str
    workflow_name: str
    node: str
    title: str
    message: str
    details: Any
    approvers: list[str]
    can_decide: bool
    can_open_run: bool
    outcome: Literal["pending", "approved", "rejected", "timeout", "cancelled"]
    decided_by: str
    comment: str
    created_at: str
    expires_at: str | None
    decided_at: str | None


class Decide(Body):
    approve: bool
    comment: str = Field("", max_length=10_000, pattern=r"^[^\x00]*$")


class TemplateOut(BaseModel):
    id: str
    title: Text
    description: Text
    needs: list[str] = Field(description="Kinds of connection it needs. Empty if it runs as it is.")
    node_types: list[str]
