"""Typed failures. Anything that is not an `XgenError` is our bug."""

from collections.abc import Sequence
from typing import Any


class XgenError(Exception):
    """A failure with a message for people, in English and Korean, and a stable code for programs."""

    code = "error"
    http_status = 500
    node: str | None = None  # with `path`, the step at which it arose
    path: str | None = None

    def __init__(self, message: str, *, ko: str = "", code: str = "", field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.ko = ko or message
        self.code = code or self.code
        self.field = field

    def as_dict(self) -> dict[str, Any]:
        where = {"field": self.field, "node": self.node, "path": self.path}
        return {"code": self.code, "message": self.message, "message_ko": self.ko, **where}


class UserError(XgenError):
    """Somebody must change something. Never retried, and never counted against a breaker."""

    code = "invalid"
    http_status = 422


class Problems(UserError):
    """Several faults at once. Its own message is the first one's, with a count of the rest."""

    def __init__(self, problems: Sequence[XgenError]) -> None:
        first, more = problems[0], len(problems) - 1
        where = f"{first.node}: " if first.node else ""
        super().__init__(
            where + first.message + (f" (and {more} more)" if more else ""),
            ko=where + first.ko + (f" (외 {more}건)" if more else ""),
            code=first.code,
            field=first.field,
        )
        self.problems = problems


class Unauthenticated(UserError):
    code = "unauthenticated"
    http_status = 401


class Forbidden(UserError):
    code = "forbidden"
    http_status = 403


class NotFound(UserError):
    code = "not_found"
    http_status = 404


class Conflict(UserError):
    code = "conflict"
    http_status = 409


class TooLarge(UserError):
    code = "too_large"
    http_status = 413


class TransientError(XgenError):
    """Trying again may help.

    `sent=False` says that the other side certainly did nothing, so even an unsafe call may be repeated.
    """

    code = "transient"
    http_status = 503

    def __init__(
        self, message: str, *, ko: str = "", code: str = "", sent: bool = True, retry_after: float | None = None
    ) -> None:
        super().__init__(message, ko=ko, code=code)
        self.sent = sent
        self.retry_after = retry_after


class RateLimited(TransientError):
    """The other side asked us to slow down. It opens no breaker."""

    code = "rate_limited"
    http_status = 429

    def __init__(self, message: str, *, ko: str = "", code: str = "", retry_after: float | None = None) -> None:
        super().__init__(message, ko=ko, code=code, sent=False, retry_after=retry_after)


class Unavailable(XgenError):
    """A dependency is known to be down, as when its breaker is open. Fails at once, with no retry."""

    code = "unavailable"
    http_status = 503
