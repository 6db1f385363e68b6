"""Running a set of sibling nodes once: a workflow, or one iteration of a loop. The join rule lives here."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from apps.common.errors import UserError, XgenError
from apps.workflows.engine.host import Frame
from apps.workflows.engine.parameters import render
from apps.workflows.engine.plan import PlannedNode, digest
from apps.workflows.engine.records import StepRecord
from apps.workflows.engine.state import RunState
from apps.workflows.engine.steps import Result, Step
from apps.workflows.engine.typed_keys import take_out_keys
from apps.workflows.sdk import Context, Effect


@dataclass(slots=True, eq=False)
class Scope:
    state: RunState
    frame: Frame
    nodes: Sequence[PlannedNode]
    context_for: Callable[[Step, "Scope", PlannedNode], Context]
    seed: str  # a digest of what it was given, from which its steps' fingerprints descend
    path: str = ""
    outer: "Scope | None" = None  # whose nodes its expressions also see
    owner: Step | None = None
    announce: bool = True
    may_reuse: bool = True
    outputs: dict[str, Mapping[str, Any]] = field(default_factory=dict)
    ports: dict[str, Sequence[str]] = field(default_factory=dict)
    lineage: dict[str, str] = field(default_factory=dict)
    _open_edges: dict[PlannedNode, int] = field(default_factory=dict)
    _failure: XgenError | None = None

    def outputs_of(self, node_id: str) -> Mapping[str, Any] | None:
        found = self.outputs.get(node_id)
        return self.outer.outputs_of(node_id) if found is None and self.outer else found

    def history_of(self, node: PlannedNode) -> str:
        """A digest of everything that came before the node."""
        return digest(
            self.seed, *[f"{self.lineage[link.source.id]}{link.port}{link.to_port}" for link in node.incoming]
        )

    def workflow_outputs(self) -> dict[str, Any]:
        collected: dict[str, Any] = {}
        for node in self.nodes:
            if node.spec.type == "output" and "out" in self.ports.get(node.id, ()):
                if twice := ", ".join(collected.keys() & self.outputs[node.id].keys()):
                    error = UserError(
                        f"The output “{twice}” was set by two output nodes.",
                        ko=f"출력 “{twice}”을(를) 두 출력 노드가 모두 설정했습니다.",
                        code="output.duplicate",
                    )
                    error.node, error.path = node.id, self.path
                    raise error
                collected |= self.outputs[node.id]
        return collected

    async def run(self) -> None:
        """Raise the first failure, once the other nodes are cancelled or, for effects in flight, have finished."""
        self._open_edges = {node: len(node.incoming) for node in self.nodes}
        try:
            async with asyncio.TaskGroup() as tasks:
                await self._follow([node for node in self.nodes if not node.incoming], tasks)
        except* XgenError:
            pass
        if self._failure:
            raise self._failure

    async def _follow(self, ready: list[PlannedNode], tasks: asyncio.TaskGroup) -> None:
        """Run one ready node here and the others in tasks of their own, so that a chain needs no task at all."""
        while ready and not self._failure:
            node, *others = ready
            for other in others:
                tasks.create_task(self._follow([other], tasks))
            try:
                await self.state.host.breathe()
                if not self._failure:
                    await self._decide(node)
            except XgenError as error:
                self._failure = self._failure or error
                raise
            ready = []
            for link in node.outgoing:
                if link.target in self._open_edges:
                    self._open_edges[link.target] -= 1
                    if self._open_edges[link.target] == 0:
                        ready.append(link.target)

    async def _decide(self, node: PlannedNode) -> None:
        """All its edges have ended: run it or skip it."""
        briefing = self.state.briefing
        step = Step(
            state=self.state,
            node=node.id,
            path=self.path,
            type=node.spec.type,
            fingerprint=digest(node.definition, self.history_of(node)),
            effect=node.effect,
            prepare=lambda step: self._parameters(node, step),
            perform=lambda step, params: node.spec.run(params, self.context_for(step, self, node)),
            retry=node.retry,
            timeout=node.timeout,
            batch=node.spec.batch,
            catches=node.catches,
            may_reuse=bool(briefing.reusable) and self._may_reuse(node),
            done_before=self._done_before(node) if briefing.reusable else None,
            announce=self.announce and not self.frame.private,
            private=self.frame.private,
            owner=self.owner,
        )
        delivered = [link.port in self.ports[link.source.id] for link in node.incoming]
        if delivered and not (all(delivered) if node.written.join == "all" else any(delivered)):
            step.skip()
            self.ports[node.id], self.lineage[node.id] = (), step.fingerprint
            return
        result = await self._result(node, step)
        self.outputs[node.id], self.ports[node.id] = result.outputs, result.ports
        self.lineage[node.id] = digest(step.fingerprint, result.json)

    async def _result(self, node: PlannedNode, step: Step) -> Result:
        pin = None if self.path else self.state.briefing.pins.get(node.id)
        if pin is None or (node.id, "") in self.state.earlier:
            return await step.run()
        return await step.take(StepRecord.pinned(pin), "pinned")

    def _done_before(self, node: PlannedNode) -> StepRecord | None:
        """Something before an effect or a paid call may have changed without changing what it would do."""
        if self.state.briefing.resuming:
            spared = node.effect.changes_outside
        else:
            spared = node.effect is Effect.READ and self._may_reuse(node)
        if not spared or node.spec.batch or node.spec.reads_inputs or node.reads:
            return None
        found = self.state.briefing.succeeded.get((node.id, self.path))
        return found if found and found.type == node.spec.type else None

    def forced(self, node: PlannedNode) -> bool:
        return not self.may_reuse or (self.frame.depth == 0 and node.id in self.state.briefing.force)

    def _may_reuse(self, node: PlannedNode) -> bool:
        briefing = self.state.briefing
        if self.forced(node) or briefing.asks_again(node.spec) or (node.asks_time and not briefing.resuming):
            return False
        return all(map(self._may_reuse, node.body))

    async def _parameters(self, node: PlannedNode, step: Step) -> Any:
        values = await render(node.parameters.render, self.outputs_of, self.frame.files)
        shown = values | {name: node.written.params[name] for name in node.parameters.deferred}
        if node.spec.may_hold_keys:
            self.state.redactor.add(*node.secrets)
            shown, _ = take_out_keys(shown, node.spec.may_hold_keys)
        step.show_inputs(shown)
        return await node.parameters.validate(values, self.frame.files)
