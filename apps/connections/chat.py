"""Posting to a Slack-compatible webhook."""

import html
from typing import Any

from apps.common import exact_json
from apps.common.errors import UserError
from apps.connections import http
from apps.connections.opening import Opened

MAX_CHARACTERS = 40_000  # Slack silently cuts a longer message
JSON = {"Content-Type": "application/json; charset=utf-8"}


def escape(text: str) -> str:
    """Text that cannot become a mention or a disguised link."""
    return html.escape(text, quote=False)


async def post_message(connection: Opened[Any], markup: str) -> None:
    """Pass anything that people wrote through `escape`."""
    if not markup.strip() or len(markup) > MAX_CHARACTERS:
        raise UserError(
            f"A chat message needs 1 to {MAX_CHARACTERS:,} characters, and this one has {len(markup.strip()):,}.",
            ko=f"채팅 메시지는 1~{MAX_CHARACTERS:,}자여야 하는데 {len(markup.strip()):,}자입니다.",
            code="chat.length",
            field="text",
        )
    await _post(connection, {"text": markup})


async def post_nothing(connection: Opened[Any]) -> None:
    """A live webhook answers a message with no text by 400 and posts nothing. A dead one answers 403, 404 or 410."""
    await _post(connection, {}, 400)


async def _post(connection: Opened[Any], message: dict[str, str], *also_good: int) -> None:
    # A redirect, as to a sign-in page, would look like success.
    async with http.request(
        "POST",
        connection.settings.url,
        connection=connection,
        headers=JSON,
        data=exact_json.dump_bytes(message),
        accept=lambda status: status < 300 or status in also_good,
        follow_redirects=False,
    ) as response:
        await http.read(response, 2**20)
