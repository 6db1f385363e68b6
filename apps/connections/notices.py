"""A plain message outside any run, such as a failure alert, by mail or chat."""

from collections.abc import Sequence

from apps.connections import chat
from apps.connections.checking import redacting
from apps.connections.connection_kinds.chat_webhook import ChatWebhook
from apps.connections.connection_kinds.smtp import Smtp
from apps.connections.kinds import Settings
from apps.connections.mail import Mail, send_mail
from apps.connections.opening import open_for

KINDS = ("smtp", "chat_webhook")


async def send_notice(user_id: int, connection_name: str, subject: str, text: str, to: Sequence[str] = ()) -> None:
    """Send through a connection of one of `KINDS` that the user may use; `to` is for mail. Raises an `XgenError`."""
    connection = await open_for(user_id, connection_name, Settings)
    with redacting(connection):
        if isinstance(connection.settings, ChatWebhook):
            for part in chat.split(connection, chat.escape(connection, f"{subject}\n{text}")):
                await chat.post(connection, part)
        else:
            await send_mail(await open_for(user_id, connection_name, Smtp), Mail(to=to, subject=subject, text=text))
