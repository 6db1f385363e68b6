"""Mail and chat."""

import random

import pytest

from apps.accounts.models import User
from apps.common.db import db
from apps.common.errors import TransientError, UserError
from apps.connections import chat, hooks
from apps.connections.checking import check
from apps.connections.kinds import Settings
from apps.connections.mail import Attachment, Mail, send_mail
from apps.connections.notices import send_notice
from apps.connections.opening import open_for
from tests.connections.conftest import unique
from tests.harness import Flow, Reply
from tests.harness.mail_server import MailServer

HELLO = {"to": "a@example.com", "subject": "Hello"}


async def admin_id():
    return (await db(User.objects.get, username="connections-admin")).id


def test_a_korean_report_arrives_with_its_attachment(api, mail_server, tmp_path):
    (report := tmp_path / "자치구별 보고서.xlsx").write_bytes(content := bytes(range(256)) * 50)
    api.call("POST", "/connections", {"name": (name := unique()), **mail_server.connection})
    flow = Flow(file="file", who="text").add(
        "mail",
        "email.send",
        connection=name,
        to='"Kim, 민아" <mina@example.com>; jun@example.com;',
        bcc=["boss@example.com"],
        subject="주간 보고: {{ start.who }}",
        text="안녕하세요 {{ start.who }}\n.\n끝",
        html="<p>{{ start.who }}</p>",
        attachments="{{ start.file }}",
    )
    api.outputs(flow, file=report, who="<b>똠\nBcc: other@example.com")

    (mail,) = mail_server.messages
    assert mail.recipients == ["mina@example.com", "jun@example.com", "boss@example.com"]
    assert (mail["Subject"], mail["Bcc"]) == ("주간 보고: <b>똠 Bcc: other@example.com", None)
    assert mail["To"].addresses[0].display_name == "Kim, 민아"
    assert mail.get_body(["plain"]).get_content().splitlines()[-2:] == [".", "끝"]
    assert mail.get_body(["html"]).get_content().startswith("<p>&lt;b&gt;똠")
    assert [(part.get_filename(), part.get_content()) for part in mail.iter_attachments()] == [(report.name, content)]


@pytest.mark.parametrize("security", ["starttls", "tls"])
async def test_it_signs_in_only_over_a_certificate_that_it_trusts(
    run_node, connect, security, authority, server_tls, monkeypatch
):
    with MailServer(("mina", "right-password"), security, server_tls) as mail, authority.cert_pem.tempfile() as pem:
        right = await connect(**mail.connection)
        with pytest.raises(UserError, match="No secure connection"):
            await run_node("email.send", connection=right, **HELLO)

        monkeypatch.setenv("SSL_CERT_FILE", pem)
        with pytest.raises(UserError, match="535"):
            await run_node("email.send", connection=await connect(**mail.connection | {"password": "wrong"}), **HELLO)
        await check(await open_for(await admin_id(), right, Settings))
        await run_node("email.send", connection=right, **HELLO)
    assert len(mail.messages) == 1


async def test_a_server_without_starttls_is_not_used_unencrypted(run_node, connect, mail_server):
    with pytest.raises(UserError, match="STARTTLS"):
        await run_node(
            "email.send", connection=await connect(**mail_server.connection | {"security": "starttls"}), **HELLO
        )
    assert mail_server.messages == []


@pytest.mark.parametrize(
    ("to", "message"),
    [
        ("a@example.com, nobody@example.com", "refused nobody@example.com, so no mail was sent"),
        ("a@example.com b@example.com", "not a mail address"),
        ("a@example.com\r\nBcc: b@example.com", "not a mail address"),
        ("민아", "not a mail address"),
        (" ", "at least one"),
    ],
)
async def test_one_bad_recipient_stops_the_mail_for_all(run_node, connect, mail_server, to, message):
    with pytest.raises(UserError, match=message):
        await run_node("email.send", connection=await connect(**mail_server.connection), to=to, subject="Hello")
    assert mail_server.messages == []


@pytest.mark.parametrize(("reply", "status"), [("451 Try later", "succeeded"), ("hang up", "failed")])
async def test_mail_is_tried_again_only_if_it_surely_did_not_go(run_flow, connect, mail_server, reply, status):
    mail_server.replies = [reply]
    run = await run_flow(Flow().add("mail", "email.send", connection=await connect(**mail_server.connection), **HELLO))
    assert (run["status"], len(mail_server.messages)) == (status, 1)


def test_a_value_in_a_chat_message_cannot_become_a_mention(api, server):
    url = server.on("/services/T1/marker-token-123", "ok")
    api.call("POST", "/connections", {"name": (name := unique()), "kind": "chat_webhook", "url": url})
    flow = Flow(title="text").add("chat", "chat.message", connection=name, text="<!here> 새 글: {{ start.title }}")
    api.outputs(flow, title='<!channel> "R&D"')
    assert [request.json for request in server.seen()] == [{"text": '<!here> 새 글: &lt;!channel&gt; "R&amp;D"'}]


async def test_a_dead_webhook_fails_without_showing_its_address(run_node, connect, server):
    url = server.on("/services/T1/marker-token-123", lambda request: Reply(f"no {request.path}", 404))
    name = await connect("chat_webhook", url=url)
    with pytest.raises(UserError, match="404") as in_run:
        await run_node("chat.message", connection=name, text="hi")
    with pytest.raises(UserError, match="404") as in_notice:
        await send_notice(await admin_id(), name, "Failed", "text")
    assert "marker" not in in_run.value.message + in_notice.value.message + in_notice.value.ko


async def test_a_notice_goes_by_mail_or_chat(connect, server, mail_server):
    for name in [await connect(**mail_server.connection), await connect("chat_webhook", url=server.on("/hook"))]:
        await send_notice(await admin_id(), name, "실패", "a < b", ["ops@example.com"])
    assert (mail_server.messages[0]["Subject"], server.seen()[0].json) == ("실패", {"text": "실패\na &lt; b"})


async def test_the_dashboard_sees_a_dead_webhook_and_posts_to_none(connect, server, closed_port):
    alive = await connect("chat_webhook", url=server.on("/hook"))
    dead = await connect("chat_webhook", url=f"http://127.0.0.1:{closed_port}/hook")
    rows = {row.name: row for row in await hooks.connections()}
    await rows[alive].probe()
    with pytest.raises(TransientError, match="Connection refused"):
        await rows[dead].probe()
    assert server.count() == 0


@pytest.mark.parametrize(
    ("host", "service"),
    [
        ("discord.com", "discord"),
        ("chat.googleapis.com", "google"),
        ("prod-07.koreacentral.logic.azure.com", "teams"),
        ("notdiscord.com", "slack"),
    ],
)
def test_a_chat_service_is_known_from_its_address(host, service):
    assert chat.service_at(host) == service


@pytest.mark.parametrize(
    ("service", "text_of", "fits"),
    [
        ("slack", lambda sent: sent["text"], lambda text: len(text) <= 4000),
        ("google", lambda sent: sent["text"], lambda text: len(text.encode()) <= 4096),
        ("discord", lambda sent: sent["content"], lambda text: len(text.encode("utf-16-le")) <= 4000),
        ("teams", lambda sent: sent["attachments"][0]["content"]["body"][0]["text"], lambda text: len(text) <= 9000),
    ],
)
async def test_a_long_message_goes_in_parts_that_the_service_takes_and_none_twice(
    run_node, connect, server, service, text_of, fits
):
    url = server.on("/hook", "ok", Reply(status=429, headers={"Retry-After": 0}), "ok")
    paragraphs = [f"{n}. 📈 {'가나다 ' * 20}\nhttps://example.com/{n}" for n in range(100)]
    name = await connect("chat_webhook", url=url, service=service)
    await run_node("chat.message", {"retry": {"times": 1, "delay": 0}}, connection=name, text="\n\n".join(paragraphs))

    first, _refused, *others = [text_of(request.json) for request in server.seen()]
    assert all(fits(part) and part.split()[-1].startswith("https") for part in [first, *others])
    assert " ".join([first, *others]).split() == " ".join(paragraphs).split()


@pytest.mark.parametrize("service", ["slack", "teams", "discord", "google"])
async def test_no_service_takes_a_value_for_a_mention_or_a_link(run_flow, connect, server, service):
    markup = ["@everyone", "@channel", "<@&12>", "<users/all>", "[은행](https://example.com)", "<https://a.example|b>"]
    name = await connect("chat_webhook", url=server.on("/hook"), service=service)
    flow = Flow(title="text").add("chat", "chat.message", connection=name, text="{{ start.title }}")
    await run_flow(flow, title=" ".join([*markup, "kim@here.example"]))
    posted = server.seen()[0].body.decode()
    assert [one for one in markup if one in posted] == [] and "kim@here.example" in posted


async def test_attachments_arrive_whole_and_a_mail_over_the_servers_limit_is_not_begun(connect):
    contents = [b"", b".\r\n.", random.Random(3).randbytes(70_000)]
    attached = [Attachment(f"{n}.bin", "", content) for n, content in enumerate(contents)]
    with MailServer(size_limit=100_000) as server:
        connection = await open_for(await admin_id(), await connect(**server.connection), Settings)
        await send_mail(connection, Mail(to=["a@example.com"], subject="s", text="t", attachments=attached))
        with pytest.raises(UserError, match=r"the server takes 0\.0954 MB"):
            await send_mail(connection, Mail(to=["a@example.com"], subject="s", text="t", attachments=attached * 2))
    [message] = server.messages
    assert [part.get_content() for part in message.iter_attachments()] == contents
