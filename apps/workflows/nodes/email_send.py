import asyncio
from typing import Annotated, Any

from pydantic import BeforeValidator

from apps.common.errors import TooLarge
from apps.connections.connection_kinds.smtp import Smtp
from apps.connections.mail import Attachment, Mail, send_mail
from apps.connections.opening import open_connection
from apps.workflows.nodes.support.stored import stored_file
from apps.workflows.sdk import Context, Effect, NodeOutputs, NodeParams, node, param

MAX_ATTACHED_BYTES = 25 * 2**20

Recipients = Annotated[
    str, BeforeValidator(lambda value: ", ".join(map(str, value)) if isinstance(value, list) else value)
]


def _flat(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [item for part in value for item in _flat(part)]
    return [value] if value else []


class Params(NodeParams):
    connection: str = param(
        ("Mail server", "메일 서버"), widget="connection", embed="off", options={"kinds": ["smtp"]}, min_length=1
    )
    to: Recipients = param(("To", "받는 사람"), help=("With commas between several.", "여러 명이면 쉼표로 구분합니다."))
    subject: str = param(("Subject", "제목"))
    text: str = param(("Message", "내용"), "", widget="textarea")
    attachments: Annotated[list[Any], BeforeValidator(_flat)] = param(
        ("Attachments", "첨부 파일"), [], help=("Files from earlier steps.", "앞 단계에서 만든 파일입니다.")
    )
    cc: Recipients = param(("Cc", "참조"), "", advanced=True)
    bcc: Recipients = param(("Bcc", "숨은 참조"), "", advanced=True)
    reply_to: Recipients = param(("Reply to", "회신 주소"), "", advanced=True)
    html: str = param(("Message as HTML", "HTML 내용"), "", widget="textarea", embed="html", advanced=True)


class Outputs(NodeOutputs):
    message_id: str = param(("Message ID", "메시지 ID"))
    recipients: list[str] = param(("Recipients", "받는 사람"))


@node(
    "email.send",
    title=("Send email", "메일 보내기"),
    ko="첨부 파일과 함께 메일을 보냅니다.",
    category="outside",
    icon="mail",
    keywords=("smtp", "mail", "report", "attach", "이메일", "발송", "첨부"),
    summary=("to", "subject"),
    effect=Effect.UNSAFE,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Send an email, with files attached."""
    connection = await open_connection(ctx, params.connection, Smtp)
    files = [await stored_file(source, ctx.files, "attachments") for source in params.attachments]
    if sum(file.size for file in files) > MAX_ATTACHED_BYTES:
        raise TooLarge(
            f"The attachments are larger than the limit of {MAX_ATTACHED_BYTES >> 20} MB.",
            ko=f"첨부 파일이 한도인 {MAX_ATTACHED_BYTES >> 20}MB보다 큽니다.",
            field="attachments",
        )
    attachments = [
        Attachment(file.name, file.content_type, await asyncio.to_thread((await ctx.files.path(file)).read_bytes))
        for file in files
    ]
    mail = Mail(
        to=[params.to],
        cc=[params.cc],
        bcc=[params.bcc],
        reply_to=[params.reply_to],
        subject=params.subject,
        text=params.text,
        html=params.html,
        attachments=attachments,
    )
    message_id, recipients = await send_mail(connection, mail)
    return Outputs(message_id=message_id, recipients=recipients)
