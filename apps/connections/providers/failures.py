"""What a provider's complaints mean for the caller."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from apps.common import exact_json
from apps.common.errors import RateLimited, TransientError, UserError, XgenError
from apps.connections import http, responses
from apps.connections.opening import Opened

if TYPE_CHECKING:
    from aiohttp import ClientResponse

# Faults that every call would meet, as English, Korean and the field to change.
ADVICE = {
    401: ("Check the connection's API key.", "연결의 API 키를 확인하세요.", "connection"),
    402: ("Check the account's credit and quota.", "계정의 잔액과 사용 한도를 확인하세요.", "connection"),
    403: ("Check that the API key may use this model.", "API 키로 이 모델을 쓸 수 있는지 확인하세요.", "connection"),
    404: (
        "Check the model's name and the connection's base URL.",
        "모델 이름과 연결의 기본 URL을 확인하세요.",
        "model",
    ),
}
NO_TEMPERATURE = ("Leave “Temperature” empty for this model.", "이 모델에서는 “온도”를 비워 두세요.", "temperature")
# A stream's error has no status of its own, only one of these types or codes.
STATUS_OF = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
}
SPENT_CODES = (
    "insufficient_quota",
    "spend_limit_exceeded",
    "usage_limit_exceeded",
    "billing_not_active",
    "credit_balance_exhausted",
)


async def from_response(connection: Opened[Any], response: "ClientResponse") -> XgenError:
    body = await http.read(response)
    try:
        complaint = exact_json.loads(body)
    except exact_json.DecodeError:
        complaint = body.decode(errors="replace")
    return _failure(connection, response.status, _error_in(complaint), response.headers)


def from_event(connection: Opened[Any], event: dict[str, Any]) -> XgenError:
    """An error within a stream, whose status was already 200."""
    error = _error_in(event)
    code, kind = str(error.get("code")), str(error.get("type"))
    status = int(code) if code.isdecimal() and 400 <= int(code) < 600 else STATUS_OF.get(code) or STATUS_OF.get(kind)
    return _failure(connection, status or 500, error, {})


def _error_in(complaint: Any) -> dict[str, Any]:
    if isinstance(complaint, list) and complaint:  # as Gemini wraps it
        complaint = complaint[0]
    error = complaint.get("error", complaint) if isinstance(complaint, dict) else complaint
    return error if isinstance(error, dict) else {"message": error}


def _failure(connection: Opened[Any], status: int, error: dict[str, Any], headers: Mapping[str, str]) -> XgenError:
    said = " ".join(connection.redact(str(error.get("message") or error)).split())[: responses.EXCERPT_CHARACTERS]
    message, ko = f"“{connection.name}” answered {status}: {said}", f"“{connection.name}”의 응답 {status}: {said}"
    status, wait = _meant(status, error, said), responses.retry_after(headers)
    if status == 429:
        return RateLimited(message, ko=ko, retry_after=_gemini_wait(error) if wait is None else wait)
    if (status in (408, 409) or status >= 500) and status != 501 and headers.get("x-should-retry") != "false":
        transient = responses.ServerError(message, ko=ko, code="model.failed", retry_after=wait)
        transient.summary = f"{connection.name} answered {status}.", f"{connection.name}의 응답: {status}"
        return transient
    if advice := NO_TEMPERATURE if status == 400 and "temperature" in said.lower() else ADVICE.get(status):
        return UserError(f"{advice[0]} {message}", ko=f"{advice[1]} {ko}", code="model.setup", field=advice[2])
    return UserError(message, ko=ko, code="model.rejected")


def _meant(status: int, error: dict[str, Any], said: str) -> int:
    """Providers report an empty account as a 429 or a 400, which neither waiting nor the next row would mend."""
    details = str(error.get("details"))
    if str(error.get("code")).endswith(SPENT_CODES) or "PerDay" in details or "credit balance is too low" in said:
        return 402
    return 401 if "API_KEY_INVALID" in details else status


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
