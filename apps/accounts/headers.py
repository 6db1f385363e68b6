"""Security headers, added outside Django so that static files, /api/ and /mcp get them too."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from django.conf import settings

Message = MutableMapping[str, Any]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Any, Any, Any], Awaitable[None]]

CONTENT_POLICY = "; ".join(
    (
        "default-src 'self'",
        "script-src 'self'",
        # The component library and the code editor write <style> elements. A style can load nothing from outside.
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    )
)


def with_security_headers(application: Application) -> Application:
    """A header that a response sets itself is kept."""
    headers = {
        b"content-security-policy": CONTENT_POLICY.encode(),
        b"x-content-type-options": b"nosniff",
        b"x-frame-options": b"DENY",
        b"referrer-policy": b"same-origin",
        b"cross-origin-opener-policy": b"same-origin",
        b"cross-origin-resource-policy": b"same-origin",
    }
    if settings.SECURE_HSTS_SECONDS:
        headers[b"strict-transport-security"] = b"max-age=%d; includeSubDomains; preload" % settings.SECURE_HSTS_SECONDS

    async def secured(scope: Message, receive: Any, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = list(message.get("headers", ()))
                taken = {name.lower() for name, _ in own}
                message["headers"] = own + [header for header in headers.items() if header[0] not in taken]
            await send(message)

        await application(scope, receive, send_with_headers if scope["type"] == "http" else send)

    return secured
