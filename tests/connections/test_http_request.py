import email
import email.policy
import gzip
import itertools
from decimal import Decimal

import pytest

from apps.common.errors import UserError
from tests.harness import HANG_UP, Flow, Reply

AMOUNT = Decimal("12345678901234567.89")
ONCE = {"retry": 0}


async def test_values_stay_text_in_the_address_headers_and_body(run_flow, server):
    server.on("*", lambda request: request.json)
    text = 'a/b?c=d&e#f "한글" +%41'
    flow = Flow(text="text").add(
        "call",
        "http.request",
        method="post",
        url=server.url + "/x/{{ start.text }}?old=%B0%A1&q={{ start.text }}",
        query={"also": "{{ start.text }}", "n": [1, AMOUNT], "on": True, "left_out": None},
        headers={"X-Count": 3},
        body=f'{{"said": "«{{{{ start.text }}}}»", "amount": {AMOUNT}}}',
    )
    run = await run_flow(flow.output(body="{{ call.body }}"), text=text)

    assert run["outputs"] == {"body": {"said": f"«{text}»", "amount": AMOUNT}}
    (request,) = server.seen()
    assert request.path.count("/") == 2
    assert (request.query["q"], request.query["also"]) == (text, text)
    assert "?old=%B0%A1&" in request.target and request.target.endswith(f"&n=1&n={AMOUNT}&on=true")
    assert (request.headers["Content-Type"], request.headers["X-Count"]) == ("application/json", "3")


@pytest.mark.parametrize(
    ("params", "content_type", "body"),
    [
        ({"body": "안녕"}, "text/plain; charset=utf-8", "안녕"),
        ({"body": [1, None]}, "application/json", "[1,null]"),
        ({"body_type": "form", "form": {"a": "1 & 2"}}, "application/x-www-form-urlencoded", "a=1+%26+2"),
        ({"body_type": "xml", "xml": "<a>{{ '<' }}</a>"}, "application/xml; charset=utf-8", "<a>&lt;</a>"),
        ({"body": "a,b", "headers": {"content-type": "text/csv"}}, "text/csv", "a,b"),
    ],
)
async def test_each_kind_of_body_names_its_type(run_node, server, params, content_type, body):
    await run_node("http.request", method="PUT", url=server.on("/"), **params)
    assert [(seen.headers["Content-Type"], seen.body.decode()) for seen in server.seen()] == [(content_type, body)]


async def test_a_download_is_uploaded_again_with_its_name_even_after_a_redirect(run_flow, server):
    content = bytes(range(256)) * 2000
    disposition = "attachment; filename*=UTF-8''..%2F%EB%B3%B4%EA%B3%A0%EC%84%9C.xlsx"
    flow = Flow().add(
        "get", "http.request", url=server.on("/f", Reply(content, headers={"Content-Disposition": disposition}))
    )
    moved = server.on("/old", Reply(status=307, headers={"Location": server.on("/form")}))
    form = {"첨부": "{{ get.body }}", "note": "메모"}
    flow.add("form", "http.request", method="POST", url=moved, body_type="multipart", form=form)
    flow.add("raw", "http.request", method="PUT", url=server.on("/raw"), body_type="file", file="{{ get.body }}")
    run = await run_flow(flow.output(name="{{ get.body.name }}"))

    assert run["outputs"] == {"name": "보고서.xlsx"}, run["error"]
    (sent,) = server.seen("/form")
    head = f"Content-Type: {sent.headers['Content-Type']}\r\n\r\n".encode()
    file, note = email.message_from_bytes(head + sent.body, policy=email.policy.HTTP).iter_parts()
    assert (file.get_filename(), file.get_payload(decode=True), note.get_content()) == ("보고서.xlsx", content, "메모")
    assert server.seen("/raw")[0].body == content


async def test_a_table_is_sent_with_all_its_rows(run_flow, server):
    flow = Flow().add("made", "python", code="[{'n': n} for n in range(120)]", as_table=True)
    await run_flow(
        flow.add("send", "http.request", method="POST", url=server.on("/"), body={"rows": "{{ made.table }}"})
    )
    assert server.seen()[0].json == {"rows": [{"n": n} for n in range(120)]}


@pytest.mark.parametrize(
    ("content_type", "text", "encoding"),
    [
        ("text/html; charset=EUC-KR", "똠방각하", "cp949"),
        ("text/html", '<meta charset="euc-kr">똠방각하', "cp949"),
        ("text/xml", '<?xml version="1.0" encoding="EUC-KR"?><a>똠방</a>', "cp949"),
        ("text/plain; charset=ks_c_5601-1987", "똠방", "cp949"),
        ("text/plain", "a" * 250_000 + "가", "utf-8"),
        ("text/plain; charset=iso-8859-1", "5 €", "cp1252"),
    ],
    ids=range(6),
)
async def test_text_is_read_in_its_charset(run_node, server, content_type, text, encoding):
    url = server.on("/", Reply(text.encode(encoding), headers={"Content-Type": content_type}))
    assert (await run_node("http.request", url=url))["body"] == text


async def test_a_wrong_charset_is_an_error_that_can_be_overruled(run_node, server):
    url = server.on("/", Reply('{"a": "똠"}'.encode("cp949"), headers={"Content-Type": "application/json"}))
    with pytest.raises(UserError, match="Set “Encoding”"):
        await run_node("http.request", url=url)
    assert (await run_node("http.request", url=url, encoding="cp949"))["body"] == {"a": "똠"}


async def test_an_error_status_fails_with_its_body_unless_it_is_accepted(run_node, server):
    url = server.on("/", Reply({"error": "없는 주문"}, 404))
    with pytest.raises(UserError, match=r'answered 404 Not Found: {"error":"없는 주문"}'):
        await run_node("http.request", url=url)
    accepted = await run_node("http.request", url=url, accept_errors=True)
    assert (accepted["status"], accepted["body"], server.count()) == (404, {"error": "없는 주문"}, 2)


@pytest.mark.parametrize(
    ("method", "first", "calls"),
    [
        ("GET", 503, 2),
        ("PUT", 503, 2),
        ("POST", 503, 1),
        ("POST", HANG_UP, 1),
        ("POST", Reply("", 429, {"Retry-After": 0}), 2),
    ],
)
async def test_a_call_is_repeated_only_where_that_is_safe(run_flow, server, method, first, calls):
    run = await run_flow(Flow().add("call", "http.request", method=method, url=server.on("/", first, 200)))
    assert (server.count(), run["status"]) == (calls, "succeeded" if calls == 2 else "failed")


async def test_a_post_is_not_repeated_because_the_page_it_redirects_to_is_down(run_flow, server, closed_port):
    url = server.on("/", Reply(status=303, headers={"Location": f"http://127.0.0.1:{closed_port}/"}))
    run = await run_flow(Flow().add("call", "http.request", method="POST", url=url))
    assert (run["status"], server.count()) == ("failed", 1)


@pytest.mark.parametrize(
    ("reply", "params", "message"),
    [
        (lambda _: Reply(itertools.repeat(b"x" * 2**16, 400)), {}, "limit of 16 MB"),
        (Reply(gzip.compress(b" " * 2**25, 1), headers={"Content-Encoding": "gzip"}), {}, "limit of 16 MB"),
        (Reply(b"x" * 2**21), {"response": "file", "max_file_mb": 1}, "limit of 1 MB"),
        (Reply("{", headers={"Content-Type": "application/json"}), {}, "not valid JSON"),
        (lambda _: Reply(iter(["half"]), headers={"Content-Length": 100}), {}, "cut off"),
        (Reply(status=302, headers={"Location": "/"}), {}, "more than 10 times"),
        (Reply(status=302, headers={"Location": "file:///nothing"}), {}, "not a web address"),
        (200, {"headers": {"X-A": "1\r\nX-B: 2"}}, "cannot be sent|line break"),
    ],
    ids=range(8),
)
async def test_a_bad_exchange_fails_with_its_cause(run_node, server, reply, params, message):
    with pytest.raises(UserError, match=message):
        await run_node("http.request", ONCE, url=server.on("/", reply), **params)


async def test_an_untrusted_certificate_is_refused(run_node, server, server_tls):
    server.socket = server_tls.wrap_socket(server.socket, server_side=True)
    with pytest.raises(UserError, match=r"No secure connection .* issuer"):
        await run_node("http.request", url=f"https://127.0.0.1:{server.port}/")
    assert server.count() == 0


async def test_empty_answers_have_no_body(run_node, server):
    assert (await run_node("http.request", method="HEAD", url=server.on("/", {"a": 1})))["body"] is None
    assert (await run_node("http.request", method="DELETE", url=server.on("/gone", 204)))["body"] is None
