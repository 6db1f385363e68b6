"""What a provider's complaints mean for the caller."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from apps.common import exact_json
from apps.common.errors import RateLimited, TransientError, UserError, XgenError
from apps.connections import http, responses
from apps.connections.opening import Opened

if TYPE_CHECKING:
    from aiohttp import ClientResponse

ADVICE = {
    401: ("Check the connection's API key.", "연결의 API 키를 확인하세요.", "connection"),
    402: ("Check the account's credit.", "계정의 잔액을 확인하세요.", "connection"),
    403: ("Check that the API key may use this model.", "API 키로 이 모델을 쓸 수 있는지 확인하세요.", "connection"),
    404: (
        "Check the model's name and the connection's base URL.",
        "모델 이름과 연결의 기본 URL을 확인하세요.",
        "model",
    ),
}


async def from_response(connection: Opened[Any], response: "ClientResponse") -> XgenError:
    body = await http.read(response)
    try:
        complaint = exact_json.loads(body)
    except exact_json.DecodeError:
        complaint = body.decode(errors="replace")
    return failure(connection, response.status, complaint, responses.retry_after(response.headers))


def from_event(connection: Opened[Any], event: dict[str, Any]) -> XgenError:
    """An error within a stream, whose status was already 200."""
    error = event["error"] if isinstance(event["error"], dict) else {}
    by_type = {"rate_limit_error": 429, "invalid_request_error": 400}.get(str(error.get("type")), 500)
    return failure(connection, error["code"] if error.get("code") in range(400, 600) else by_type, event)


def failure(connection: Opened[Any], status: int, complaint: Any, wait: float | None = None) -> XgenError:
    error = complaint.get("error", complaint) if isinstance(complaint, dict) else complaint
    if not isinstance(error, dict):
        error = {"message": error}
    said = " ".join(connection.redact(str(error.get("message") or error)).split())[: responses.EXCERPT_CHARACTERS]
    message, ko = f"“{connection.name}” answered {status}: {said}", f"“{connection.name}”의 응답 {status}: {said}"
    if error.get("code") == "insufficient_quota":  # a 429 that no waiting ends
        status = 402
    if status == 429:
        return RateLimited(message, ko=ko, retry_after=_gemini_wait(error) if wait is None else wait)
    if status in (408, 409) or status >= 500:
        transient = responses.ServerError(message, ko=ko, code="model.failed", retry_after=wait)
        transient.summary = f"{connection.name} answered {status}."
        return transient
    if advice := ADVICE.get(status):
        return UserError(f"{advice[0]} {message}", ko=f"{advice[1]} {ko}", code="model.setup", field=advice[2])
    return UserError(message, ko=ko, code="model.rejected")


def _gemini_wait(error: dict[str, Any]) -> float | None:
    for detail in error.get("details") or ():
        with suppress(KeyError, TypeError, ValueError):
            return float(str(detail["retryDelay"]).removesuffix("s"))
    return None


def unreadable(connection: Opened[Any]) -> UserError:
    return UserError(
        f"“{connection.name}” did not answer as a server of the kind {connection.kind} does. Check its base URL.",
        ko=f"“{connection.name}”의 응답이 {connection.kind} 형식이 아닙니다. 기본 URL을 확인하세요.",
        code="model.setup",
        field="connection",
    )


def cut_off(connection: Opened[Any], reason: str) -> TransientError:
    why = f" ({reason[:100]})" if reason else ""
    return TransientError(
        f"The answer from “{connection.name}” broke off before its end{why}.",
        ko=f"“{connection.name}”의 답변이 도중에 끊겼습니다{why}.",
        code="model.cut_off",
    )
