"""Running an author's Python in Monty: pooled child processes with no environment, files or network."""

import asyncio
import datetime
import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from pydantic_monty import MontyCrashedError, MontyError, MontyRuntimeError, MontySyntaxError, ResourceLimits

from apps.common.errors import TooLarge
from apps.workflows.nodes.support import sandbox_pool
from apps.workflows.nodes.support.exact_code import Program
from apps.workflows.sdk import Context, UserError

MAX_LOG_LINES = 500
MAX_RESULT_BYTES = 64 * 2**20
VALUE_BYTES = 24  # counted for each value, besides its text
MAX_DEPTH = 100
# Monty hands these over as their description.
UNLISTED = re.compile(r"dict_(keys|values|items)\(\[.*\]\)|range\(-?\d+, -?\d+(, -?\d+)?\)|<\w+ object.*>", re.DOTALL)


async def run(program: Program, variables: dict[str, Any], ctx: Context, seconds: float, memory_mb: int) -> Any:
    """The last expression's value, as plain data."""
    printed = _Printed(ctx.log)
    limits = ResourceLimits(max_feed_duration_secs=seconds, max_total_sleep_secs=seconds, max_memory=memory_mb * 2**20)
    try:
        async with sandbox_pool.session(ctx.run_id, limits) as session:
            value = await session.feed_run(program.source, inputs=variables | program.constants, print_callback=printed)
    except MontyError as error:
        raise _explain(error, program, seconds, memory_mb) from None
    finally:
        printed.flush()
    if isinstance(value, list | dict | tuple) and len(value) > 200:
        return await asyncio.to_thread(_Result().plain, value)
    return _Result().plain(value)


class _Printed:
    """Turns the pieces that `print` writes into lines of the step's log."""

    def __init__(self, log: Callable[[str], None]) -> None:
        self.log, self.unfinished, self.room = log, "", MAX_LOG_LINES

    def __call__(self, stream: str, text: str) -> None:
        if self.room > 0:
            *lines, self.unfinished = (self.unfinished[:2000] + text).split("\n", self.room)
            for line in lines:
                self.log(line[:2000])
            self.room -= len(lines)

    def flush(self) -> None:
        if self.unfinished:
            self.log(self.unfinished[:2000] if self.room else f"… Only the first {MAX_LOG_LINES} lines are kept.")


def _explain(error: MontyError, program: Program, seconds: float, memory_mb: int) -> UserError:
    cause = str(error)[:1000]
    frames = error.traceback() if isinstance(error, MontyRuntimeError | MontySyntaxError) else []
    line = next((program.lines[frame.line] for frame in reversed(frames) if frame.line in program.lines), None)
    if (cause.startswith("TimeoutError") and "limit" in cause) or getattr(error, "timed_out", False):
        code, english, korean = (
            "timeout",
            f"The code ran longer than {seconds:g} s.",
            f"코드 실행이 {seconds:g}초를 넘었습니다.",
        )
    elif cause.startswith("MemoryError") or isinstance(error, MontyCrashedError):
        code, english = "memory", f"The code needed more than {memory_mb} MB of memory."
        korean = f"코드가 메모리 한도 {memory_mb}MB를 넘었습니다."
    else:
        code = "error"
        english = korean = re.sub(r"^decimal\.DivisionByZero.*", "ZeroDivisionError: division by zero", cause)
    if line:
        source = program.original[line - 1].strip()[:200]
        english, korean = f"Line {line}: {english}\n{source}", f"{line}번째 줄: {korean}\n{source}"
    return UserError(english, ko=korean, code=f"python.{code}", field="code")


class _Result:
    """Counts as it converts, since a small list that holds itself twice over can unfold into a huge one."""

    def __init__(self) -> None:
        self.room = MAX_RESULT_BYTES

    def plain(self, value: Any, depth: int = 0) -> Any:
        self.room -= VALUE_BYTES + (len(value) if isinstance(value, str) else 0)
        if self.room < 0 or depth > MAX_DEPTH or (isinstance(value, int) and value.bit_length() > 4000):
            raise TooLarge(
                "The result is too large or too deeply nested. Return less, or do this work with table steps.",
                ko="결과가 너무 크거나 너무 깊게 중첩되어 있습니다. 결과를 줄이거나 표 단계로 처리하세요.",
                field="code",
            )
        if value is None or isinstance(value, int) or (isinstance(value, str) and not UNLISTED.fullmatch(value)):
            return value
        if isinstance(value, dict):
            return {str(self.plain(key, depth + 1)): self.plain(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | set | frozenset):
            return [self.plain(item, depth + 1) for item in value]
        if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 1000:
            return Decimal(f"{value:f}")
        if isinstance(value, float) and math.isfinite(value):
            return Decimal(repr(value))
        if isinstance(value, datetime.date | datetime.time):
            return value.isoformat()
        shown = str(value)[:60]
        raise UserError(
            f"The result holds {shown}, which is not plain data. Turn it into a list, text or a number.",
            ko=f"결과에 일반 데이터가 아닌 {shown}이(가) 있습니다. 목록(list), 텍스트, 숫자로 바꾸세요.",
            code="python.not_plain",
            field="code",
        )
