"""What is known of one attempt of one step, and the errors that the engine itself gives to steps."""

import time
from dataclasses import dataclass, field
from typing import Any

from apps.common import errors, exact_json
from apps.common.clock import iso
from apps.common.errors import XgenError

MAX_OUTPUT_CHARACTERS = 64_000_000
TOO_LARGE_CODE = "step.too_large"
UNFINISHED = ("running", "waiting")
SHOWN_DETAILS = ("ports", "error", "usage", "progress", "origin", "partial", "title", "row_count")
_ERROR_KINDS = (errors.RateLimited, errors.TransientError, errors.Unavailable, errors.UserError, errors.XgenError)


@dataclass(slots=True)
class StepRecord:
    """Its fields are the columns of `Step`. Inputs and outputs are JSON text."""

    number: int
    node: str
    path: str
    attempt: int
    type: str
    status: str
    started_at: float
    ended_at: float | None = None
    fingerprint: str = ""
    inputs: str | None = None
    outputs: str | None = None
    details: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def pinned(cls, pin: dict[str, Any]) -> "StepRecord":
        outputs = exact_json.dumps(pin["outputs"])
        return cls(0, "", "", 1, "", "succeeded", 0, outputs=outputs, details={"ports": pin["ports"]})

    @property
    def delivered(self) -> bool:
        """It succeeded, or its failure left by the error port."""
        return self.outputs is not None

    def end(self, status: str) -> None:
        self.status, self.ended_at = status, time.time()

    def fail(self, error: XgenError, status: str = "failed") -> None:
        kind = next(kind for kind in _ERROR_KINDS if isinstance(error, kind))
        if error.node is None:
            error.node, error.path = self.node, self.path
        self.details |= {"error": error.as_dict(), "error_kind": kind.__name__}
        self.end(status)

    def error(self) -> XgenError:
        stored = self.details["error"]
        kind = getattr(errors, self.details["error_kind"])
        error: XgenError = kind(stored["message"], ko=stored["message_ko"], code=stored["code"])
        error.field, error.node, error.path = stored["field"], stored["node"], stored["path"]
        return error

    def abandon(self) -> None:
        """End a step that will not go on, saying so if its effect may have happened."""
        if self.details.get("unsafe"):
            self.fail(uncertain(), "cancelled")
        else:
            self.end("cancelled")

    def stage(self) -> dict[str, Any]:
        """What events and snapshots tell of it."""
        stage = {
            "number": self.number,
            "node": self.node,
            "path": self.path,
            "attempt": self.attempt,
            "type": self.type,
            "status": self.status,
            "started_at": iso(self.started_at),
            "ended_at": iso(self.ended_at),
        }
        return stage | {name: value for name, value in self.details.items() if name in SHOWN_DETAILS}


def uncertain(cause: XgenError | None = None) -> XgenError:
    why, why_ko = (cause.message, cause.ko) if cause else ("This step was cut off.", "이 단계는 도중에 중단되었습니다.")
    return XgenError(
        f"{why} Its effect may have happened, so it was not repeated: "
        "check the other side, then resume the run to do it again.",
        ko=f"{why_ko} 이미 처리되었을 수 있어 자동으로 반복하지 않았습니다. "
        "상대 시스템을 확인한 뒤 다시 하려면 실행을 재개하세요.",
        code="step.uncertain",
    )


def interrupted() -> XgenError:
    return errors.TransientError(
        "Its worker stopped, so it was started again.",
        ko="워커가 중단되어 이 단계를 다시 시작했습니다.",
        code="step.interrupted",
    )


def timed_out(seconds: float) -> XgenError:
    return errors.TransientError(
        f"It did not finish within its time limit of {seconds:g} s.",
        ko=f"제한 시간 {seconds:g}초 안에 끝나지 않았습니다.",
        code="step.timeout",
    )


def output_too_large() -> XgenError:
    megabytes = MAX_OUTPUT_CHARACTERS // 10**6
    return errors.TooLarge(
        f"Its result is over {megabytes} MB. Keep so much in a table or a file.",
        ko=f"결과가 {megabytes}MB를 넘습니다. 이만한 데이터는 표나 파일로 다루세요.",
        code=TOO_LARGE_CODE,
    )


def internal(error: BaseException) -> XgenError:
    cause = f"{type(error).__name__}: {str(error)[:500]}"
    return XgenError(f"An unexpected error occurred ({cause}).", ko=f"예상하지 못한 오류({cause})", code="internal")
