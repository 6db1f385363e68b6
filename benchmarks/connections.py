"""The Python, HTTP, gRPC, mail, chat, parsing and digest nodes."""

import json
import random
from collections.abc import Callable
from typing import Any

import trustme

from benchmarks.harness import Bench, Flow, Usage
from devtools.client import Json
from tests.connections.shop import running_shop
from tests.harness import MockServer, Reply
from tests.harness.mail_server import MailServer

CHAIN = 100
WORDS = "매출이 12% 늘었다. " * 8


def _chain(type_name: str, **params: object) -> Flow:
    """Nodes n1 to n100 in a row. `PREVIOUS` in a parameter stands for the id of the one before."""
    flow = Flow().add("n0", "python", code="0")
    for number in range(1, CHAIN + 1):
        flow.add(f"n{number}", type_name, **{name: _after(value, f"n{number - 1}") for name, value in params.items()})
    return flow.output(last=f"{{{{ n{CHAIN} }}}}")


def _after(value: object, previous: str) -> Json | object:
    if isinstance(value, dict):
        return {name: _after(item, previous) for name, item in value.items()}
    return value.replace("PREVIOUS", previous) if isinstance(value, str) else value


def _time(bench: Bench, name: str, flow: Flow, check: Callable[[Json], object], **inputs: Any) -> None:
    workflow = bench.api.publish(flow)
    bench.time(name, lambda: bench.api.outputs(workflow, **inputs), check=check, repeat=3)


def _gives(**expected: object) -> Callable[[Json], bool]:
    return lambda outputs: outputs == expected


def _records(count: int, first: int = 0) -> list[Json]:
    return [{"n": n, "title": WORDS, "link": f"https://example.com/{n}"} for n in range(first, first + count)]


def bench_python(bench: Bench) -> None:
    workflow = bench.api.publish(_chain("python", code="n + 1", inputs={"n": "{{ PREVIOUS.result }}"}))
    total = bench.time(
        f"a run of {CHAIN} trivial Python nodes in a row",
        lambda: bench.api.outputs(workflow),
        check=lambda outputs: outputs["last"]["result"] == CHAIN,
        repeat=9,
    )
    bench.report("one of them", total / CHAIN, "ms", at_most=2)

    for rows in (10_000, 100_000):
        flow = Flow().add("made", "python", code=f"[{{'n': n, 'won': n * 0.1}} for n in range({rows})]", as_table=True)
        flow.add("sum", "python", code="sum(row['won'] * 1.1 for row in rows)", inputs={"rows": "{{ made.table }}"})
        table = bench.api.publish(flow.output(sum="{{ sum.result }}"))
        bench.time(
            f"{rows:,} rows from Python to a table and back",
            lambda: bench.api.outputs(table),  # noqa: B023
            check=lambda outputs: outputs["sum"] * 200 == 11 * rows * (rows - 1),  # noqa: B023
            repeat=3,
        )

    for count in (5000, 50_000):
        flow = Flow(file="file").add("read", "parse.json", source="{{ start.file }}")
        flow.add("sum", "python", code="sum(row['n'] for row in rows)", inputs={"rows": "{{ read.data }}"})
        file = bench.api.upload("rows.json", json.dumps(_records(count), ensure_ascii=False))
        total = count * (count - 1) // 2
        flow.output(sum="{{ sum.result }}")
        _time(bench, f"{count:,} parsed records into Python", flow, _gives(sum=total), file=file)


def bench_http(bench: Bench) -> None:
    workflow = bench.api.publish(_chain("http.request", url=f"{bench.sleeper}/sleep?ms=0&tag=PREVIOUS"))
    total = bench.time(
        f"a run of {CHAIN} HTTP requests in a row",
        lambda: bench.api.outputs(workflow),
        check=lambda outputs: outputs["last"]["body"] == {"tag": f"n{CHAIN - 1}"},
    )
    bench.report("one of them, with its breaker and checkpoints", total / CHAIN, "ms")

    server, typed = bench.enter_context(MockServer()), {"Content-Type": "application/json"}

    def served(records: list[Json]) -> Reply:
        return Reply(json.dumps(records, ensure_ascii=False).encode(), headers=typed)

    for count in (5000, 50_000):
        reply = served(_records(count))
        flow = Flow().add("get", "http.request", url=server.on("/list", reply)).output(last="{{ get.body[-1].n }}")
        _time(bench, f"GET {count:,} records, {len(reply.body) >> 20} MB", flow, _gives(last=count - 1))
    for count in (50, 500):
        pages = {str(page + 1): served(_records(100, page * 100)) for page in range(count)}
        url = server.on("/pages", lambda request, pages=pages: pages.get(request.query.get("page", "1"), []))
        flow = Flow().add("get", "http.request", url=url, paging="page").output(count="{{ len(get.items) }}")
        _time(bench, f"{count} pages of 100 records", flow, _gives(count=count * 100))
    for megabytes in (10, 100):
        content = random.Random(1).randbytes(megabytes << 20)
        url = server.on("/file", Reply(content, headers={"Content-Type": "application/zip"}))
        sink = server.on("/sink", lambda request, content=content: {"same": server.requests.pop().body == content})
        flow = Flow().add("get", "http.request", url=url)
        flow.add("put", "http.request", method="PUT", url=sink, body_type="file", file="{{ get.body }}")
        _time(bench, f"download and upload {megabytes} MB", flow.output(same="{{ put.body.same }}"), _gives(same=True))


def bench_grpc(bench: Bench) -> None:
    shop = bench.enter_context(running_shop(trustme.CA()))
    flow = _chain("grpc.call", **shop.params, message={"note": "PREVIOUS"})
    _time(bench, f"a run of {CHAIN} gRPC calls in a row", flow, lambda got: got["last"]["response"]["note"] == "n99")
    for count in (1000, 10_000):
        order = {"parts": [{"order_id": n, "note": WORDS} for n in range(count)]}
        flow = Flow(order="json").add("call", "grpc.call", **shop.params, message="{{ start.order }}")
        flow.output(last="{{ call.response.parts[-1].order_id }}")
        _time(bench, f"a message of {count:,} parts, there and back", flow, _gives(last=count - 1), order=order)


def bench_messages(bench: Bench) -> None:
    api, mail, chat = bench.api, bench.enter_context(MailServer()), bench.enter_context(MockServer())
    api.call("POST", "/connections", {"name": "Mail", **mail.connection})
    api.call("POST", "/connections", {"name": "Chat", "kind": "chat_webhook", "url": chat.on("/hook", "ok")})
    letter = {"connection": "Mail", "to": "team@example.com", "subject": "보고서", "text": WORDS}
    sending = api.publish(Flow(file="file").add("mail", "email.send", **letter, attachments="{{ start.file }}"))
    for size in (2**10, 2 * 2**20, 20 * 2**20):
        content = random.Random(1).randbytes(size)
        file = api.upload("report.zip", content)
        # By CPU time, since the receiving server takes far longer than the sender.
        with Usage(bench.xgen.processes.values()) as used:
            api.outputs(sending, file=file)
        assert next(mail.messages.pop().iter_attachments()).get_content() == content
        if size > 2**10:  # the first loads the libraries
            bench.report(f"CPU time to mail an attachment of {size >> 20} MB", used.cpu_seconds * 1000, "ms")
    _time(bench, "a short mail", Flow().add("mail", "email.send", **letter), lambda _: mail.messages.pop())

    def arrived(text: str) -> Callable[[Json], bool]:
        def check(_: Json) -> bool:
            posts, chat.requests = chat.requests, []
            return " ".join(post.json["text"] for post in posts).split() == text.split()

        return check

    for text in (WORDS, f"{WORDS}\n\n" * 370):
        flow = Flow().add("post", "chat.message", connection="Chat", text=text)
        _time(bench, f"a chat message of {len(text):,} characters", flow, arrived(text))


def bench_parsing(bench: Bench) -> None:
    for count in (5000, 50_000):
        records = _records(count)
        item = "<item><title>제목</title><link>{link}</link><description>{title}</description></item>"
        feed = f'<rss version="2.0"><channel>{"".join(map(item.format_map, records))}</channel></rss>'
        documents: dict[str, tuple[str, str, Json]] = {
            "parse.json": (json.dumps(records, ensure_ascii=False), "data", {}),
            "parse.xml": (feed, "items", {"items_path": "item"}),
            "parse.rss": (feed, "items", {}),
            "parse.html": (
                "".join(map('<li><a href="/{n}">{title}</a>'.format_map, records)),
                "items",
                {"selector": "li", "base_url": "https://example.com/"},
            ),
        }
        for type_name, (text, output, params) in documents.items():
            flow = Flow(file="file").add("parse", type_name, source="{{ start.file }}", **params)
            flow.output(count=f"{{{{ len(parse.{output}) }}}}", link=f"{{{{ parse.{output}[-1].link }}}}")
            name = f"{type_name}: {count:,} items, {len(text.encode()) / 2**20:.1f} MB"
            file = bench.api.upload("document", text)
            _time(bench, name, flow, _gives(count=count, link=records[-1]["link"]), file=file)


def bench_digest(bench: Bench) -> None:
    for count in (1000, 10_000):
        seen = Flow(rows="json").add("mark", "table.store", table="{{ start.rows }}", name="Seen", mode="replace")
        bench.api.outputs(seen, rows=_records(count // 2))
        flow = Flow(file="file").add("read", "parse.json", source="{{ start.file }}").add("all", "table.gather")
        flow.add("new", "table.only_new", name="Seen", keys=["link"]).add("digest", "table.to_text", columns=["link"])
        flow.output(whole=f"{{{{ ends_with(digest.text, '{count // 2}. https://example.com/{count - 1}') }}}}")
        file = bench.api.upload("items.json", json.dumps(_records(count), ensure_ascii=False))
        _time(bench, f"gather {count:,} items, drop the seen, write a digest", flow, _gives(whole=True), file=file)
