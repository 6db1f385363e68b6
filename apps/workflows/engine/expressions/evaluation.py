"""What expressions can see and spend. It is only ever plain data, so there is no host object to reach."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from apps.workflows.engine.expressions import values
from apps.workflows.engine.expressions.functions.registry import NotRun
from apps.workflows.sdk.handles import is_table

MAX_SECONDS = 1.0  # of CPU time, for all the expressions of one step


class Evaluator:
    """Serves the expressions of one step, within one allowance of time and size."""

    def __init__(self, outputs_of: Callable[[str], Mapping[str, Any] | None]) -> None:
        self.outputs_of = outputs_of
        self.loaded: dict[str, list[Any]] = {}
        self.variables: dict[str, Any] = {}  # of the comprehensions under way
        self.restart()

    def restart(self) -> None:
        self._room = values.MAX_SIZE
        self._cpu_deadline: float | None = None
        self._look_again_at = 0.0

    def node(self, name: str) -> Any:
        if (outputs := self.outputs_of(name)) is None:
            raise NotRun(
                f"“{name}” did not run. Use first(a, b) to take whichever branch did.",
                ko=f"“{name}” 노드는 실행되지 않았습니다. 실행된 쪽을 쓰려면 first(a, b)를 사용하세요.",
            )
        return outputs

    def sequence(self, value: Any) -> Any:
        return values.rows_of(value, self.loaded) if is_table(value) else value

    def built(self, value: Any) -> Any:
        self._room -= values.size(value, self._room)
        if self._room < 0:
            raise values.too_big()
        return value

    def watch_time(self) -> None:
        """Reading the CPU clock is a system call, so the wall clock, which is never slower, says when to."""
        if (now := time.monotonic()) < self._look_again_at:
            return
        used = time.thread_time()
        self._cpu_deadline = self._cpu_deadline or used + MAX_SECONDS
        if used > self._cpu_deadline:
            raise values.problem(
                "It takes too long. Use a table or Python node for this much data.",
                "시간이 너무 오래 걸립니다. 이만한 데이터에는 표 노드나 Python 노드를 쓰세요.",
            )
        self._look_again_at = now + self._cpu_deadline - used
