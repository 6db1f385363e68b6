from collections.abc import Iterable
from typing import Self
from urllib.parse import urlsplit

from apps.connections import chat
from apps.connections.checking import knock
from apps.connections.egress import Endpoint
from apps.connections.kinds import Settings, WebAddress, kind, secret
from apps.connections.opening import Opened

SHORTEST_TOKEN = 12  # a shorter path, such as /hook, is an ordinary word


@kind(
    "chat_webhook",
    title=("Chat webhook", "채팅 웹훅"),
    icon="message",
    category="chat",
    ko="Slack, Mattermost, Rocket.Chat, Google Chat 등의 수신 웹훅입니다.",
)
class ChatWebhook(Settings):
    """An incoming webhook of Slack, Mattermost, Rocket.Chat, Google Chat or the like."""

    url: WebAddress = secret(
        ("Webhook address", "웹훅 주소"), options={"placeholder": "https://hooks.slack.com/services/…"}
    )

    def endpoint(self) -> Endpoint:
        return Endpoint.of_url(self.url)

    def derived_secrets(self) -> Iterable[str]:
        parts = urlsplit(self.url)
        values = [pair.partition("=")[2] for pair in parts.query.split("&")]
        return [piece for piece in (parts.path, *parts.path.split("/"), *values) if len(piece) >= SHORTEST_TOKEN]

    async def test(self, connection: Opened[Self]) -> None:
        await chat.post_nothing(connection)

    async def probe(self, connection: Opened[Self]) -> None:
        """Some webhooks act on any POST."""
        await knock(connection)
