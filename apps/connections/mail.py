"""Sending mail through an SMTP connection."""

import asyncio
import base64
import secrets
import socket
import ssl
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import TYPE_CHECKING, Any

from apps.common.errors import TooLarge, TransientError, UserError
from apps.common.lazy import load
from apps.connections import egress
from apps.connections.breakers import protected
from apps.connections.opening import Opened

if TYPE_CHECKING:
    from aiosmtplib import SMTP

POLICY = policy.SMTP.clone(cte_type="7bit")  # passes unchanged through any server


@dataclass(frozen=True)
class Attachment:
    name: str
    content_type: str
    content: bytes


@dataclass(frozen=True, kw_only=True)
class Mail:
    """Each entry of a list of recipients may hold several, with commas or semicolons between."""

    to: Sequence[str]
    subject: str
    text: str
    html: str = ""
    cc: Sequence[str] = ()
    bcc: Sequence[str] = ()
    reply_to: Sequence[str] = ()
    attachments: Sequence[Attachment] = ()


def addresses(entries: Iterable[str], field: str) -> list[Address]:
    found: list[Address] = []
    for entry in entries:
        if listed := ",".join(part for part in entry.replace(";", ",").split(",") if part.strip()):
            try:
                header: Any = POLICY.header_factory("To", listed)
                # A dot in a name, as in "J. Kim", is common and does no harm.
                if any("period in 'phrase'" not in str(defect) for defect in header.defects) or not header.addresses:
                    raise ValueError(header.defects)
                for address in header.addresses:
                    domain = address.domain.encode("idna").decode()
                    found.append(Address(address.display_name, address.username, domain))
            except (ValueError, IndexError, AttributeError):
                raise UserError(
                    f"“{entry[:100]}” is not a mail address. Write name@example.com, with commas between several.",
                    ko=f"“{entry[:100]}”은(는) 메일 주소가 아닙니다. name@example.com 형식으로 쓰고 쉼표로 구분하세요.",
                    code="mail.bad_address",
                    field=field,
                ) from None
    return found


async def send_mail(connection: Opened[Any], mail: Mail) -> tuple[str, list[str]]:
    """Send to all the recipients or, if the server refuses one, to none. Returns the message's id and recipients."""
    sender = addresses([connection.settings.sender], "sender")[0]
    listed = [address for field in ("to", "cc", "bcc") for address in addresses(getattr(mail, field), field)]
    recipients = list(dict.fromkeys(address.addr_spec for address in listed))
    if not recipients:
        raise UserError("Name at least one recipient.", ko="받는 사람을 한 명 이상 입력하세요.", field="to")
    message_id = make_msgid(domain=sender.domain)
    content = await asyncio.to_thread(_compose, mail, sender, message_id)
    async with signed_in(connection) as client:
        await _announce(client, sender, len(content))
        for recipient in recipients:
            await client.rcpt(recipient)
        with _typed_errors(connection.endpoint.authority, sent=True):
            await client.data(content, timeout=None)
    return message_id, recipients


async def _announce(client: "SMTP", sender: Address, size: int) -> None:
    """Begin a mail. A server that states a limit may otherwise hang up in mid-message, which looks like a maybe."""
    if client.is_ehlo_or_helo_needed:
        with suppress((await load("aiosmtplib")).SMTPHeloError):  # `mail` then greets an old server its way
            await client.ehlo()
    limit = client.esmtp_extensions.get("size", "")
    if limit.isdecimal() and 0 < int(limit) < size:
        raise TooLarge(
            f"Once encoded the mail is {size / 2**20:.3g} MB, and the server takes {int(limit) / 2**20:.3g} MB. "
            "Attach less.",
            ko=f"메일이 {size / 2**20:.3g}MB인데 서버 한도는 {int(limit) / 2**20:.3g}MB입니다. 첨부를 줄이세요.",
            field="attachments",
        )
    await client.mail(sender.addr_spec, options=[f"SIZE={size}"] if client.supports_extension("size") else [])


def _compose(mail: Mail, sender: Address, message_id: str) -> bytes:
    message = EmailMessage(POLICY)
    message["From"] = sender
    for header, field in (("To", "to"), ("Cc", "cc"), ("Reply-To", "reply_to")):
        if listed := addresses(getattr(mail, field), field):
            message[header] = listed
    message["Subject"] = _one_line(mail.subject)
    message["Date"], message["Message-ID"] = formatdate(usegmt=True), message_id
    if mail.text or not mail.html:
        message.set_content(mail.text)
    if mail.html:
        (message.add_alternative if mail.text else message.set_content)(mail.html, subtype="html")
    # The library writes an attachment slowly, line by line, so it is given a marker for us to replace.
    marker = secrets.token_bytes(18)
    for attachment in mail.attachments:
        main, _, sub = attachment.content_type.partition(";")[0].strip().partition("/")
        if not sub or main in ("message", "multipart"):
            main, sub = "application", "octet-stream"
        message.add_attachment(marker, main, sub, filename=_one_line(attachment.name))
    head, *tails = message.as_bytes().split(base64.b64encode(marker) + b"\r\n")
    encoded = (base64.encodebytes(attachment.content).replace(b"\n", b"\r\n") for attachment in mail.attachments)
    return b"".join([head, *(piece for pair in zip(encoded, tails, strict=True) for piece in pair)])


def _one_line(text: str) -> str:
    # The header parser decodes "=?...?=" in what it is given, which could bring a line break back.
    return " ".join(text.split()).replace("=?", "= ?")


@asynccontextmanager
async def signed_in(connection: Opened[Any]) -> AsyncIterator["SMTP"]:
    smtp, settings = await load("aiosmtplib"), connection.settings
    async with protected(connection.dependency):
        connected = await egress.connect(settings.host, settings.port, trusted=connection.trusted)
        client = smtp.SMTP(
            sock=connected,
            hostname=settings.host,
            local_hostname=socket.gethostname(),
            use_tls=settings.security == "tls",
            start_tls=settings.security == "starttls",
            username=settings.username or None,
            password=settings.password,
        )
        try:
            with _typed_errors(connection.endpoint.authority, sent=False):
                await client.connect()
                yield client
            with suppress(smtp.SMTPException, OSError):
                await client.quit(timeout=2)
        finally:
            client.close()


@contextmanager
def _typed_errors(place: str, *, sent: bool) -> Iterator[None]:
    import aiosmtplib

    try:
        yield
    except aiosmtplib.SMTPResponseException as error:
        answer = f"{error.code} {error.message}"[:500]
        what = getattr(error, "recipient", "")
        message = f"{place} refused {what or 'the request'}, so no mail was sent: {answer}"
        ko = f"{place}에서 {what or '요청'}을(를) 거부해 메일을 보내지 않았습니다: {answer}"
        if 500 <= error.code < 600:
            raise UserError(message, ko=ko, code="mail.refused") from error
        raise TransientError(message, ko=ko, code="mail.deferred", sent=sent and not 400 <= error.code < 500) from error
    except OSError as error:
        if tls := next((cause for cause in (error, error.__cause__) if isinstance(cause, ssl.SSLError)), None):
            raise egress.insecure(place, tls) from error
        raise TransientError(
            f"The connection to {place} broke: {error}",
            ko=f"{place} 연결이 끊겼습니다: {error}",
            code="mail.broken",
            sent=sent,
        ) from error
    except aiosmtplib.SMTPException as error:
        raise UserError(
            f"{place}: {error} Check the connection's port and security.",
            ko=f"{place}: {error} 연결의 포트와 보안 설정을 확인하세요.",
            code="mail.unsupported",
        ) from error
