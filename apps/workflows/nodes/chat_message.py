from functools import partial

from apps.connections import chat
from apps.connections.connection_kinds.chat_webhook import ChatWebhook
from apps.connections.opening import open_connection
from apps.workflows.nodes.support.http_bodies import as_text
from apps.workflows.sdk import Context, Effect, Interpolated, NodeOutputs, NodeParams, node, param


class Params(NodeParams):
    connection: str = param(
        ("Webhook", "웹훅"), widget="connection", embed="off", options={"kinds": ["chat_webhook"]}, min_length=1
    )
    text: Interpolated = param(("Message", "메시지"), widget="textarea")
    markup_in_values: bool = param(
        ("Let values hold links and mentions", "값에 링크와 멘션 허용"),
        False,
        help=(
            "Otherwise <!channel> in a value is shown as text.",
            "끄면 값 안의 <!channel> 등은 글자 그대로 보입니다.",
        ),
        advanced=True,
    )


class Outputs(NodeOutputs):
    text: str = param(("What was posted", "보낸 내용"))


@node(
    "chat.message",
    title=("Chat message", "채팅 메시지"),
    ko="Slack, Teams, Discord, Google Chat 등의 웹훅으로 메시지를 보냅니다. 긴 글은 나누어 보냅니다.",
    category="outside",
    icon="message",
    keywords=("slack", "teams", "discord", "mattermost", "notify", "webhook", "슬랙", "알림", "메신저"),
    summary=("connection",),
    effect=Effect.UNSAFE,
    batch=True,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Post to a webhook of Slack, Teams, Discord, Google Chat or the like. A long text goes in several parts."""
    connection = await open_connection(ctx, params.connection, ChatWebhook)
    write = str if params.markup_in_values else partial(chat.escape, connection)
    values = [write(as_text(value)) for value in params.text.values]
    text = "".join(piece + value for piece, value in zip(params.text.pieces, [*values, ""], strict=True))

    async def post(part: str, _: Context) -> None:
        await chat.post(connection, part)

    # A step for each part, so that neither a retry nor a resumed run posts the earlier ones again.
    for number, part in enumerate(chat.split(connection, text)):
        inputs = {"connection": params.connection, "text": part}
        await ctx.step(number, partial(post, part), inputs=inputs, effect=Effect.UNSAFE)
    return Outputs(text=text)
