"""What all the steps of one run share while a worker holds it."""

import asyncio
import enum
import math
import time
from collections.abc import Awaitable, Callable
from decimal import Decimal

from apps.common.errors import UserError
from apps.workflows.engine.host import Briefing, Host
from apps.workflows.engine.records import UNFINISHED, StepRecord
from apps.workflows.engine.redaction import Redactor

PARK_AFTER_SECONDS = 5.0  # a shorter wait keeps its worker
STEPS_PER_EXTRA_SECOND = 100
SETTLE_SECONDS = 0.05
BUDGET_CODE = "run.budget"


class Stop(enum.Enum):
    CANCEL = "cancel"  # calls in flight are aborted, and the run ends
    PARK = "park"  # every step is waiting
    HAND_OVER = "hand over"  # calls in flight finish, and another worker goes on


class RunState:
    def __init__(self, briefing: Briefing, host: Host) -> None:
        self.briefing = briefing
        self.host = host
        self.redactor = Redactor()
        self.earlier = {(step.node, step.path): step for step in briefing.earlier}
        self.last_number = briefing.earlier[-1].number if briefing.earlier else 0
        self.open_steps = {step.number: step for step in briefing.earlier if step.status in UNFINISHED}
        spent = [step.details["usage"] for step in briefing.earlier if "usage" in step.details]
        self.tokens: int = sum(usage["input_tokens"] + usage["output_tokens"] for usage in spent)
        self.cost: Decimal = sum((usage["cost"] for usage in spent), Decimal(0))
        self.release_callbacks: dict[str, Callable[[], Awaitable[None]]] = {}
        self.task: asyncio.Task[object] | None = None
        self.stopping: Stop | None = None
        self.calls: set[asyncio.Task[object]] = set()  # outside calls in flight
        self.wake_at = math.inf
        self._pauses: dict[asyncio.Future[None], float] = {}
        self._busy = 0
        self._changes = 0

    def save(self, step: StepRecord, *, announce: bool) -> None:
        if step.status in UNFINISHED:
            self.open_steps[step.number] = step
        else:
            self.open_steps.pop(step.number, None)
        self.host.record(step)
        if announce or step.status == "failed":
            self.host.emit("stage", step.stage())

    def stop(self, reason: Stop) -> None:
        if self.stopping is None and self.task:
            self.task.cancel()
        if self.stopping is not Stop.CANCEL:
            self.stopping = reason
        if reason is Stop.CANCEL:
            self.abort_calls()

    def abort_calls(self) -> None:
        for call in self.calls:
            call.cancel()

    def check_budget(self, priced: bool) -> None:
        briefing = self.briefing
        if briefing.cost_budget is not None and not priced:
            raise UserError(
                "The run has a budget in money, but this model has no price. Add one to its connection; it may be 0.",
                ko="실행에 금액 예산이 있지만 이 모델의 요금이 없습니다. 연결에 요금을 입력하세요(0도 가능).",
                code=BUDGET_CODE,
                field="connection",
            )
        if briefing.tokens_before + self.tokens >= briefing.token_budget:
            field = "token_budget"
            limit = f"{briefing.token_budget:,} tokens", f"{briefing.token_budget:,}토큰"
        elif briefing.cost_budget is not None and briefing.cost_before + self.cost >= briefing.cost_budget:
            field = "cost_budget"
            limit = f"{briefing.cost_budget} in cost", f"비용 {briefing.cost_budget}"
        else:
            return
        raise UserError(
            f"The run has used its budget of {limit[0]}. Resume it with a higher one; finished calls are kept.",
            ko=f"실행 예산({limit[1]})을 다 썼습니다. 예산을 높여 재개하세요. 끝난 호출은 다시 하지 않습니다.",
            code=BUDGET_CODE,
            field=field,
        )

    def count_busy(self, change: int) -> None:
        """Busy steps are those that have begun, and wait neither for a time, a person nor steps of their own."""
        self._busy += change
        self._changes += 1
        if self._busy == 0 and self._pauses:
            asyncio.get_running_loop().call_later(SETTLE_SECONDS, self._park_if_still, self._changes)

    def _park_if_still(self, changes: int) -> None:
        if changes == self._changes and self._pauses and self.stopping is None:
            self.wake_at = min(self._pauses.values())
            # Coming back means reading every step again, which a long loop should not do for each short wait.
            if self.wake_at > time.time() + PARK_AFTER_SECONDS + self.last_number / STEPS_PER_EXTRA_SECOND:
                self.stop(Stop.PARK)

    def pause(self, until: float) -> asyncio.Future[None]:
        """A future that ends at the time, or sooner on a poke."""
        loop = asyncio.get_running_loop()
        future: asyncio.Future[None] = loop.create_future()
        self._pauses[future] = until
        timer = loop.call_later(min(until - time.time(), 86_400), _wake, future)
        future.add_done_callback(lambda _: timer.cancel())
        future.add_done_callback(self._pauses.pop)
        return future

    def poke(self) -> None:
        """Something was decided: let every waiting step look again."""
        for future in self._pauses:
            _wake(future)


def _wake(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)
