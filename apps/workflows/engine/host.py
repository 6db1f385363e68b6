"""What the engine needs from the place where it runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, Protocol

from apps.workflows.engine.plan import Plan
from apps.workflows.engine.records import StepRecord
from apps.workflows.sdk import Decision, Files, NodeSpec


@dataclass(frozen=True)
class Frame:
    """One workflow being run: the run's own, or one that it calls."""

    plan: Plan
    version_id: str
    inputs: Mapping[str, Any]
    user_id: int
    files: Files
    depth: int = 0
    private: bool = False  # its caller may run it but not read it, so its steps' data is not shown


@dataclass(frozen=True)
class Question:
    key: str
    node: str
    title: str
    message: str
    details: Any
    approvers: Sequence[str]
    expires_at: float | None


@dataclass
class Briefing:
    """What a run is told when a worker takes it."""

    run_id: str
    caller_id: int
    interaction_id: str
    token_budget: int
    cost_budget: Decimal | None = None
    tokens_before: int = 0  # spent by the runs that this one resumes
    cost_before: Decimal = Decimal(0)
    earlier: Sequence[StepRecord] = ()  # its own stored steps, in order
    reusable: Mapping[tuple[str, str, str], StepRecord] = field(default_factory=dict)  # by node, path, fingerprint
    resuming: bool = False
    pins: Mapping[str, Any] = field(default_factory=dict)
    force: Sequence[str] = ()
    until: str | None = None
    careful: bool = False  # it has lost a worker before, so even a pure step records that it began

    def asks_again(self, spec: NodeSpec) -> bool:
        """Whether an earlier result of this type of node may be out of date for this run."""
        return not self.resuming and (spec.volatile or (spec.remote and not (self.until or self.force)))

    @cached_property
    def succeeded(self) -> dict[tuple[str, str], StepRecord]:
        """The latest reusable success of each node and path, whatever came before it."""
        steps = sorted(self.reusable.values(), key=lambda step: step.started_at)
        return {(step.node, step.path): step for step in steps if step.status == "succeeded"}


class Host(Protocol):
    def record(self, step: StepRecord) -> None:
        """Store the step's present state soon."""

    def emit(self, name: str, data: dict[str, Any]) -> None:
        """Publish an event, once the steps recorded before it are stored."""

    async def commit(self) -> None:
        """Return when everything recorded so far is stored."""

    async def breathe(self) -> None:
        """Let other work on, and hold back while storing lags."""

    def progressed(self) -> None:
        """An outside step has finished."""

    async def adopt(self, blob_ids: list[str]) -> None:
        """These blobs of an earlier run now serve this one too."""

    async def called(self, caller: Frame, workflow_id: str, version_id: str | None, inputs: Mapping[str, Any]) -> Frame:
        """The frame for a sub-workflow: the given version, or else the published one."""

    async def answer(self, question: Question, frame: Frame) -> Decision | None:
        """Put the question if it is new, and return its decision if there is one."""
