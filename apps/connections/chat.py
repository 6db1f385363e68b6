"""Posting to a chat service's incoming webhook."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from apps.common import exact_json
from apps.common.errors import UserError
from apps.connections import http
from apps.connections.opening import Opened

MAX_CHARACTERS = 40_000  # a longer text would flood the channel with its parts
JSON = {"Content-Type": "application/json; charset=utf-8"}
# The places where a zero-width space keeps text from becoming a mention or a disguised link.
_MARKUP = re.compile(r"(?<!\w)@(?=(all|channel|everyone|here)\b)|\](?=\()|<(?=[@#!]|\w+[:/])", re.IGNORECASE)


@dataclass(frozen=True)
class Service:
    hosts: tuple[str, ...]
    longest: int  # of one message, in units of `encoding`
    encoding: str
    payload: Callable[[str], dict[str, Any]] = lambda text: {"text": text}

    def fits(self, text: str) -> bool:
        return len(text.encode(self.encoding)) <= self.longest * len(" ".encode(self.encoding))


def _card(text: str) -> dict[str, Any]:
    """Teams workflows take nothing but Adaptive Cards, which ignore a single line break."""
    block = {"type": "TextBlock", "wrap": True, "text": text.replace("\n", "\n\n")}
    card = {"type": "AdaptiveCard", "version": "1.4", "body": [block], "msteams": {"width": "Full"}}
    return {
        "type": "message",
        "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}],
    }


SERVICES = {
    "slack": Service((), 4000, "utf-16-le"),  # Rocket.Chat refuses 5,000, and Slack splits at 4,000 wherever it likes
    "teams": Service(("logic.azure.com", "powerplatform.com", "webhook.office.com"), 6000, "utf-8", _card),
    "discord": Service(("discord.com", "discordapp.com"), 2000, "utf-16-le", lambda text: {"content": text}),
    "google": Service(("chat.googleapis.com",), 4096, "utf-8"),
}


def service_at(host: str) -> str:
    known = (name for name, service in SERVICES.items() for own in service.hosts if f".{host}".endswith(f".{own}"))
    return next(known, "slack")


def _service(connection: Opened[Any]) -> Service:
    chosen = connection.settings.service
    return SERVICES[service_at(connection.endpoint.host) if chosen == "auto" else chosen]


def escape(connection: Opened[Any], text: str) -> str:
    """Text that cannot become a mention or a disguised link."""
    if _service(connection) is SERVICES["slack"]:
        text = html.escape(text, quote=False)
    return _MARKUP.sub("\\g<0>\u200b", text)


def split(connection: Opened[Any], markup: str) -> list[str]:
    """The text as messages that the service takes, cut between paragraphs, lines or words where it can be."""
    if not markup.strip() or len(markup) > MAX_CHARACTERS:
        raise UserError(
            f"A chat message needs 1 to {MAX_CHARACTERS:,} characters, and this one has {len(markup.strip()):,}.",
            ko=f"채팅 메시지는 1~{MAX_CHARACTERS:,}자여야 하는데 {len(markup.strip()):,}자입니다.",
            code="chat.length",
            field="text",
        )
    service, parts, rest = _service(connection), [], markup.strip()
    while not service.fits(rest):
        room = service.longest * len(" ".encode(service.encoding))
        head = rest.encode(service.encoding)[:room].decode(service.encoding, "ignore")
        cut = next((at for gap in ("\n\n", "\n", " ") if (at := head.rfind(gap)) > 0), len(head))
        parts.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    return [*parts, rest]


async def post(connection: Opened[Any], part: str) -> None:
    """Post one of the parts that `split` made. Pass anything that people wrote through `escape`."""
    await _post(connection, _service(connection).payload(part))


async def post_nothing(connection: Opened[Any]) -> None:
    """A live webhook answers a message with no text by 400 and posts nothing. A dead one answers 403, 404 or 410."""
    await _post(connection, {}, 400)


async def _post(connection: Opened[Any], message: dict[str, Any], *also_good: int) -> None:
    url = http.parse_url(connection.settings.url)[0]
    if _service(connection) is SERVICES["discord"]:
        url = http.with_params(url, {"wait": "true"})  # or it answers before it knows that the message was kept
    # A redirect, as to a sign-in page, would look like success.
    async with http.request(
        "POST",
        url,
        connection=connection,
        headers=JSON,
        data=exact_json.dump_bytes(message),
        accept=lambda status: status < 300 or status in also_good,
        follow_redirects=False,
    ) as response:
        await http.read(response, 2**20)
