"""The engine's side of `sdk.Context`, where its methods are documented."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, TypeVar
from urllib.parse import quote

from apps.common import exact_json
from apps.common.errors import UserError, XgenError
from apps.workflows.engine.expressions.values import size
from apps.workflows.engine.host import Question
from apps.workflows.engine.parameters import Parameters, literal_values, render
from apps.workflows.engine.plan import PlannedNode, digest
from apps.workflows.engine.records import MAX_OUTPUT_CHARACTERS, TOO_LARGE_CODE, output_too_large
from apps.workflows.engine.scope import Scope
from apps.workflows.engine.state import BUDGET_CODE, PARK_AFTER_SECONDS
from apps.workflows.engine.steps import Step
from apps.workflows.sdk import Context, Decision, Deferred, Effect, NodeSpec
from apps.workflows.sdk.spec import registry

T = TypeVar("T")

MAX_CALL_DEPTH = 10
DEPTH_CODE = "workflow.too_deep"
ANNOUNCED_ITERATIONS = 50
MAX_LOG_LINES = 500
MAX_LOG_LINE = 2000
PROGRESS_SECONDS = 0.1


class StepContext:
    def __init__(self, step: Step, scope: Scope, node: PlannedNode) -> None:
        self._step, self._scope, self._node, self._state = step, scope, node, step.state
        briefing = step.state.briefing
        self.run_id, self.caller_id, self.interaction_id = briefing.run_id, briefing.caller_id, briefing.interaction_id
        self.user_id, self.files, self.run_inputs = scope.frame.user_id, scope.frame.files, scope.frame.inputs
        self.node_id = step.node
        self.key = f"{step.path}/{step.node}" if step.path else step.node
        self.attempt = step.record.attempt
        self.timeout = step.timeout
        self._details = step.record.details
        self._waits = 0
        self._collected = 0
        self._progress_due = False

    @property
    def upstream(self) -> Mapping[str, Mapping[str, Any]]:
        return {name: found for name in self._node.reads if (found := self._scope.outputs_of(name)) is not None}

    @property
    def inputs(self) -> Sequence[tuple[str | None, str, Mapping[str, Any]]]:
        scope = self._scope
        delivered = (link for link in self._node.incoming if link.port in scope.ports[link.source.id])
        distinct = dict.fromkeys((link.to_port, link.source.id, link.port) for link in delivered)
        return [(to_port, source, scope.outputs[source]) for to_port, source, _ in distinct]

    def title_of(self, source: str) -> str:
        return next(link.source.written.title or source for link in self._node.incoming if link.source.id == source)

    def is_wired(self, port: str) -> bool:
        return any(link.port == port for link in self._node.outgoing)

    # Telling

    def log(self, message: str) -> None:
        logs = self._details.setdefault("logs", [])
        if len(logs) <= MAX_LOG_LINES:
            line = self._state.redactor.text(message)[:MAX_LOG_LINE]
            logs.append(line if len(logs) < MAX_LOG_LINES else "…")
            self._emit("log", message=logs[-1])

    def delta(self, text: str) -> None:
        self._emit("delta", text=self._state.redactor.text(text))

    def _emit(self, name: str, **data: str) -> None:
        if self._step.announce:
            self._state.host.emit(
                name, {"node": self.node_id, "path": self._step.path, "attempt": self.attempt, **data}
            )

    def progress(self, done: int, total: int | None = None) -> None:
        self._details["progress"] = {"done": done, "total": total}
        if not self._progress_due:
            self._progress_due = True
            asyncio.get_running_loop().call_later(PROGRESS_SECONDS, self._tell_progress)

    def _tell_progress(self) -> None:
        self._progress_due = False
        if self._step.record.ended_at is None and self._state.stopping is None:
            self._step.save()

    def hide(self, *secrets: str) -> None:
        self._state.redactor.add(*secrets)

    def check_budget(self, *, priced: bool = True) -> None:
        self._state.check_budget(priced)

    def spend(self, input_tokens: int, output_tokens: int, cost: Decimal) -> None:
        usage = self._details.setdefault("usage", {"input_tokens": 0, "output_tokens": 0, "cost": 0})
        usage["input_tokens"] += input_tokens
        usage["output_tokens"] += output_tokens
        usage["cost"] += cost
        self._state.tokens += input_tokens + output_tokens
        self._state.cost += cost
        self._state.host.record(self._step.record)

    def on_release(self, key: str, callback: Callable[[], Awaitable[None]]) -> None:
        self._state.release_callbacks.setdefault(key, callback)

    async def remember(self, name: str, value: T) -> T:
        memo = self._details.setdefault("memo", {})
        if name not in memo:
            memo[name] = exact_json.plain(value)
            self._state.host.record(self._step.record)
            await self._state.host.commit()
        return float(memo[name]) if isinstance(value, float) else memo[name]  # type: ignore[return-value]

    # Steps within this one

    def is_fatal(self, error: XgenError) -> bool:
        return error.code in (BUDGET_CODE, DEPTH_CODE, TOO_LARGE_CODE)

    async def step(
        self,
        key: str | int,
        function: Callable[[Context], Awaitable[Any]],
        *,
        inputs: Any,
        effect: Effect = Effect.READ,
        title: str = "",
    ) -> Any:
        async def prepare(step: Step) -> None:
            step.show_inputs(inputs)

        def perform(step: Step, _: None) -> Awaitable[Any]:
            return function(StepContext(step, self._scope, self._node))

        kind = {"type": self._step.type, "timeout": self.timeout, "title": title}
        return await self._part(key, self._node.spec, inputs, effect=effect, prepare=prepare, perform=perform, **kind)

    async def run_node(self, key: str | int, type_name: str, params: Mapping[str, Any]) -> dict[str, Any]:
        spec = registry[type_name][max(registry[type_name])]

        async def prepare(step: Step) -> Any:
            step.show_inputs(params)
            return await Parameters(spec.params, {}).validate(literal_values(spec.params, params), self.files)

        def perform(step: Step, validated: Any) -> Awaitable[Any]:
            return spec.run(validated, StepContext(step, self._scope, self._node))

        kind = {"type": type_name, "timeout": self._node.written.timeout or spec.timeout, "batch": spec.batch}
        inputs, effect = [type_name, params], spec.effect_for(params)
        return await self._part(key, spec, inputs, effect=effect, prepare=prepare, perform=perform, **kind)

    async def _part(self, key: str | int, spec: NodeSpec, inputs: Any, **how: Any) -> Any:
        part = Step(
            state=self._state,
            node=self.node_id,
            path=self._path_of(key),
            fingerprint=digest(exact_json.dumps(inputs)),
            retry=self._step.retry,
            may_reuse=not (self._scope.forced(self._node) or self._state.briefing.asks_again(spec)),
            announce=self._announces(key),
            private=self._step.private,
            owner=self._step,
            **how,
        )
        with self._waiting():
            await self._state.host.breathe()
            return (await part.run()).outputs

    async def run_body(self, index: int, variables: Mapping[str, Any], *results: Deferred | None) -> list[Any]:
        node, outer = self._node, self._scope
        seed = digest(outer.history_of(node), exact_json.dumps(variables))
        body = self._inner_scope(index, frame=outer.frame, nodes=node.body, seed=seed, outer=outer)
        body.outputs[node.id] = variables
        with self._waiting():
            await self._state.host.breathe()
            await body.run()
        return [result and await self._evaluate(result, body) for result in results]

    async def _evaluate(self, result: Deferred, body: Scope) -> Any:
        try:
            value = await render(self._node.parameters.deferred[result.field], body.outputs_of, self.files)
        except UserError as error:
            error.field = result.field
            self._step.mark_part((self.node_id, body.path), failed=True)
            raise
        self._collected += size(value)
        if self._collected > 2 * MAX_OUTPUT_CHARACTERS:  # an estimate: stop before it fills the worker's memory
            raise output_too_large()
        return value

    async def run_workflow(self, key: str | int, workflow_id: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
        if self._scope.frame.depth >= MAX_CALL_DEPTH:
            raise UserError(
                f"Workflows may call each other {MAX_CALL_DEPTH} deep. Does one call itself without end?",
                ko=f"워크플로 호출은 {MAX_CALL_DEPTH}단계까지입니다. 자기 자신을 끝없이 호출하지 않는지 확인하세요.",
                code=DEPTH_CODE,
            )
        # The version is stored before any step of it, so that a crash cannot mix two versions.
        versions = self._details.setdefault("memo", {})
        frame = await self._state.host.called(self._scope.frame, workflow_id, versions.get(workflow_id), inputs)
        versions[workflow_id] = frame.version_id
        self._state.host.record(self._step.record)
        called = self._inner_scope(key, frame=frame, nodes=frame.plan.top, seed=digest(exact_json.dumps(frame.inputs)))
        with self._waiting():
            await called.run()
        return called.workflow_outputs()

    def _inner_scope(self, key: str | int, **what: Any) -> Scope:
        return Scope(
            self._state,
            context_for=StepContext,
            path=self._path_of(key),
            owner=self._step,
            announce=self._announces(key),
            may_reuse=not self._scope.forced(self._node),
            **what,
        )

    def _path_of(self, key: str | int) -> str:
        return f"{self.key}:{key if isinstance(key, int) else quote(key, safe='')}"

    def _announces(self, key: str | int) -> bool:
        return self._step.announce and (isinstance(key, str) or key < ANNOUNCED_ITERATIONS)

    # Waiting

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        self._waits += 1
        if self._waits == 1:
            self._state.count_busy(-1)
        try:
            yield
        finally:
            self._waits -= 1
            if self._waits == 0:
                self._state.count_busy(1)

    async def _pause(self, until: float, *, announce: bool = True) -> None:
        if announce:
            self._set_status("waiting")
        paused = self._state.pause(until)
        with self._waiting():
            self._state.count_busy(0)
            await paused

    def _set_status(self, status: str) -> None:
        if self._step.record.status != status:
            self._step.record.status = status
            self._step.save()

    async def sleep_until(self, timestamp: float) -> None:
        while time.time() < timestamp:
            await self._pause(timestamp, announce=timestamp > time.time() + PARK_AFTER_SECONDS)
        self._set_status("running")

    async def ask(
        self,
        key: str,
        *,
        title: str,
        message: str = "",
        details: Any = None,
        approvers: Sequence[str] = (),
        timeout: float | None = None,
    ) -> Decision:
        expires_at = None if timeout is None else await self.remember(f"expires:{key}", time.time() + timeout)
        title, message, details = exact_json.loads(self._state.redactor.json([title, message, details]))
        # Commit first: what a person approves must be what the run goes on with after a crash.
        await self._state.host.commit()
        question = Question(self._path_of(key), self.node_id, title, message, details, approvers, expires_at)
        while (decision := await self._state.host.answer(question, self._scope.frame)) is None:
            await self._pause(expires_at or math.inf)
        self._set_status("running")
        return decision
