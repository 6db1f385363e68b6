"""Bringing one step to its end: from a checkpoint, from an earlier run, or by attempts."""

import asyncio
import logging
import random
import time
import traceback
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from apps.common import exact_json
from apps.common.errors import RateLimited, TransientError, UserError, XgenError
from apps.workflows.engine import records
from apps.workflows.engine.calls import outlast, within
from apps.workflows.engine.document import Retry
from apps.workflows.engine.plan import ERROR_PORT, digest
from apps.workflows.engine.records import UNFINISHED, StepRecord
from apps.workflows.engine.state import BUDGET_CODE, RunState, Stop
from apps.workflows.sdk import Effect, Routed
from apps.workflows.sdk.handles import handle_ids, is_table

logger = logging.getLogger(__name__)

MAX_STORED_INPUT_CHARACTERS = 64_000
MAX_RETRY_AFTER_SECONDS = 600
DEFAULT_RETRY = Retry()
RATE_LIMIT_RETRY = Retry(times=6)
DEFAULT_PORTS = ("out",)


class Result(NamedTuple):
    outputs: Any
    json: str
    ports: Any


@dataclass(slots=True, kw_only=True)
class Step:
    """A node in one iteration, or a part of a batch node.

    `prepare` works out its inputs, and `perform` is called with its result for each attempt.
    """

    state: RunState
    node: str
    path: str
    type: str
    fingerprint: str
    effect: Effect
    prepare: Callable[["Step"], Awaitable[Any]]
    perform: Callable[["Step", Any], Awaitable[Any]]
    retry: Retry | None
    timeout: float | None
    batch: bool = False
    catches: bool = False
    may_reuse: bool = True
    done_before: StepRecord | None = None  # in an earlier run; with the same inputs it is not done again
    announce: bool = True
    title: str = ""
    private: bool = False
    owner: "Step | None" = None  # the loop, batch or call that it is part of
    failed_parts: set[tuple[str, str]] = field(default_factory=set)
    record: StepRecord = None  # type: ignore[assignment]

    async def run(self) -> Result:
        earlier = self.state.earlier.pop((self.node, self.path), None)
        try:
            return await self._resolve(earlier)
        finally:
            if self.owner and self.record:
                failed = not self.record.delivered or "partial" in self.record.details
                self.owner.mark_part((self.node, self.path), failed=failed)

    def mark_part(self, part: tuple[str, str], *, failed: bool) -> None:
        """A step is partial while any of its parts stands failed. A second go at one can mend that."""
        if failed:
            self.failed_parts.add(part)
            self.record.details["partial"] = True
        else:
            self.failed_parts.discard(part)
            if not self.failed_parts:
                self.record.details.pop("partial", None)

    async def _resolve(self, earlier: StepRecord | None) -> Result:
        if earlier is None:
            if self.may_reuse and (found := self.state.briefing.reusable.get((self.node, self.path, self.fingerprint))):
                return await self.take(found, "reused")
            self._begin(1)
        elif earlier.delivered:
            self.record = earlier
            return _stored_result(earlier)
        elif earlier.details.get("final"):
            self.record = earlier
            raise earlier.error()
        elif earlier.details.get("unsafe"):
            self.record = earlier
            return self._fail(records.uncertain())
        elif earlier.status in UNFINISHED and (self.batch or self.effect is Effect.PURE or earlier.status == "waiting"):
            self.record, earlier.status = earlier, "running"
        else:
            if earlier.status in UNFINISHED:
                earlier.fail(records.interrupted())
                self.state.save(earlier, announce=self.announce)
            self._begin(earlier.attempt + 1, earlier)
        self.state.count_busy(1)
        try:
            return await self._attempts()
        except asyncio.CancelledError:
            if self.record.status in UNFINISHED and self.state.stopping not in (Stop.PARK, Stop.HAND_OVER):
                self.record.abandon()
                self.save()
            raise
        finally:
            self.state.count_busy(-1)

    def skip(self) -> None:
        if self.state.earlier.pop((self.node, self.path), None) is None:
            self._begin(1)
            self.record.end("skipped")
            self.save()

    async def take(self, source: StepRecord, origin: str) -> Result:
        """End with the result of another run's step."""
        result = _stored_result(source)
        if '"kind"' in result.json and (blob_ids := list(handle_ids(result.outputs))):
            await self.state.host.adopt(blob_ids)
        if self.record is None:
            self._begin(1)
        record = self.record
        record.inputs, record.outputs = source.inputs, source.outputs
        record.details = {name: value for name, value in source.details.items() if name != "usage"} | {"origin": origin}
        record.end(source.status)
        self.save()
        return result

    def save(self) -> None:
        self.state.save(self.record, announce=self.announce)

    def _begin(self, attempt: int, before: StepRecord | None = None) -> None:
        self.state.last_number += 1
        record = StepRecord(self.state.last_number, self.node, self.path, attempt, self.type, "running", time.time())
        record.fingerprint = self.fingerprint
        if self.title:
            record.details["title"] = self.title
        if self.private:
            record.details["private"] = True
        if before:
            record.inputs = before.inputs
            record.details |= {name: before.details[name] for name in ("memo", "retries") if name in before.details}
        self.record = record

    def show_inputs(self, inputs: Any) -> None:
        written = self.state.redactor.json(inputs)
        if len(written) > MAX_STORED_INPUT_CHARACTERS:
            shortened = written[: MAX_STORED_INPUT_CHARACTERS // 4] + "…"
            written = exact_json.dumps({"shortened": shortened, "digest": digest(written)})
        self.record.inputs = written

    async def _attempts(self) -> Result:
        self.save()
        try:
            prepared = await self.prepare(self)
        except Exception as error:
            return self._fail(self._typed(error))
        if self.done_before and self.done_before.inputs == self.record.inputs:
            return await self.take(self.done_before, "reused")
        while True:
            if self.effect is Effect.PURE or self.batch:
                if self.state.briefing.careful and self.owner is None:
                    await self.state.host.commit()
                outcome = await self._attempt(prepared)
            else:
                outcome = await self._outside_attempt(prepared)
            if isinstance(outcome, Result):
                return outcome
            await asyncio.sleep(outcome)
            self._begin(self.record.attempt + 1, self.record)
            self.save()

    async def _outside_attempt(self, prepared: Any) -> Result | float:
        """Store that it began, then make a call that outlives a failure elsewhere or a hand-over."""
        state, record = self.state, self.record
        if self.effect is Effect.UNSAFE:
            record.details["unsafe"] = True
        state.host.record(record)
        try:
            await state.host.commit()
        except asyncio.CancelledError:
            record.details.pop("unsafe", None)  # it never began
            state.host.record(record)
            raise
        call = asyncio.create_task(self._attempt(prepared))
        state.calls.add(call)
        call.add_done_callback(state.calls.discard)
        try:
            return await asyncio.shield(call)
        except asyncio.CancelledError:
            if record.status == "waiting" or not (self.effect.changes_outside or state.stopping is Stop.HAND_OVER):
                call.cancel()
            await outlast(call)
            raise

    async def _attempt(self, prepared: Any) -> Result | float:
        """Its result, or the seconds to wait before the next attempt."""
        try:
            limit = None if self.batch else self.timeout
            returned = await (within(limit, self.perform(self, prepared)) if limit else self.perform(self, prepared))
            return self._succeed(returned)
        except Exception as raised:
            error = self._typed(raised)
        maybe_done = self.record.details.pop("unsafe", False) and isinstance(error, TransientError) and error.sent
        if maybe_done or (delay := self._retry_delay(error)) is None:
            return self._fail(records.uncertain(error) if maybe_done else error)
        self.record.details["retries"] = self.record.details.get("retries", 0) + 1
        self.record.fail(error)
        self.save()
        return delay

    def _retry_delay(self, error: XgenError) -> float | None:
        if not isinstance(error, TransientError) or self.batch or error.node is not None:
            return None
        retry = self.retry or (RATE_LIMIT_RETRY if isinstance(error, RateLimited) else DEFAULT_RETRY)
        retries, asked = self.record.details.get("retries", 0), error.retry_after or 0
        if retries >= retry.times or asked > MAX_RETRY_AFTER_SECONDS:
            return None
        return max(asked, retry.delay * 2**retries * random.uniform(0.75, 1.25))

    def _typed(self, error: Exception) -> XgenError:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if not isinstance(error, XgenError):
            trace = self.state.redactor.text("".join(traceback.format_exception(error)))
            logger.error("Node %s (%s) raised an unexpected error\n%s", self.node, self.type, trace)
            error = records.internal(error)
        return self.state.redactor.error(error)

    def _succeed(self, returned: Any) -> Result:
        record = self.record
        outputs, ports = (
            (returned.outputs, returned.ports) if isinstance(returned, Routed) else (returned, DEFAULT_PORTS)
        )
        try:
            written = self.state.redactor.json(outputs)
            if len(written) > records.MAX_OUTPUT_CHARACTERS:
                raise records.output_too_large()
            # Read back, so that later steps see just what they would after a crash.
            result = Result(exact_json.loads(written), written, ports)
        except (exact_json.DecodeError, UnicodeError, RecursionError) as error:
            raise UserError(
                f"Its result is not plain data: {error}", ko=f"결과를 저장할 수 없습니다: {error}"
            ) from None
        record.outputs = written
        for name in ("unsafe", "memo", "retries"):
            record.details.pop(name, None)
        if ports is not DEFAULT_PORTS:
            record.details["ports"] = list(ports)
        if type(result.outputs) is dict and is_table(result.outputs.get("table")):
            record.details["row_count"] = result.outputs["table"]["row_count"]
        if self.effect is not Effect.PURE:
            self.state.host.progressed()
        record.end("succeeded")
        self.save()
        return result

    def _fail(self, error: XgenError) -> Result:
        """End for good: by the error port if that is wired, else by raising."""
        record = self.record
        record.fail(error)
        record.details["final"] = True
        caught = self.catches and error.code != BUDGET_CODE
        if caught:
            record.outputs = exact_json.dumps({ERROR_PORT: error.as_dict()})
            record.details["ports"] = [ERROR_PORT]
        self.save()
        if not caught:
            raise error
        return _stored_result(record)


def _stored_result(record: StepRecord) -> Result:
    assert record.outputs is not None
    return Result(exact_json.loads(record.outputs), record.outputs, record.details.get("ports", DEFAULT_PORTS))
