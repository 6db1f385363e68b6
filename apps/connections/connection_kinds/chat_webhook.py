from collections.abc import Iterable
from typing import Literal, Self
from urllib.parse import urlsplit

from apps.common.forms import param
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
    ko="Slack, Teams, Discord, Google Chat, Mattermost 등의 수신 웹훅입니다.",
)
class ChatWebhook(Settings):
    """An incoming webhook of Slack, Teams, Discord, Google Chat, Mattermost or the like."""

    url: WebAddress = secret(
        ("Webhook address", "웹훅 주소"), options={"placeholder": "https://hooks.slack.com/services/…"}
    )
    service: Literal["auto", "slack", "teams", "discord", "google"] = param(
        ("Service", "서비스"),
        "auto",
        choices={
            "auto": ("Known from the address", "주소로 판단"),
            "slack": ("Slack, Mattermost or Rocket.Chat", "Slack, Mattermost, Rocket.Chat"),
            "teams": ("Microsoft Teams", "Microsoft Teams"),
            "discord": ("Discord", "Discord"),
            "google": ("Google Chat", "Google Chat"),
        },
        advanced=True,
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
