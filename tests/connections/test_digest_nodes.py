"""The nodes that turn several sources into one digest of what is new."""

import pytest

from apps.mcp_nodes.page_links import page_links
from tests.connections.conftest import unique
from tests.harness import Flow


def calendar(written, **params):
    flow = Flow().add("day", "table.working_day", table=[{"날짜": written}, {"날짜": None}], column="날짜", **params)
    return flow.add("result", "output", after="day.working", values={"working": True})


@pytest.mark.parametrize(
    "written", ["2027-03-01", "2027.3.1", "2027. 3. 1.", "2027년 3월 1일 (월)", 20270301, "2027-03-01 00:00:00"]
)
async def test_a_holiday_is_known_however_it_is_written(run_flow, written):
    async def works(day, **more):
        run = await run_flow(calendar(written, day=day, **more))
        return run["error"] or bool(run["outputs"])

    assert [await works(day) for day in ("2027-03-01", "2027-03-02", "2027-03-06")] == [False, True, False]
    assert await works("2027-03-06", weekends=False)


@pytest.mark.parametrize("written", ["01/03/2027", "삼일절", "2027-02-30", "2027.2.6~2.9"])
async def test_a_holiday_that_is_not_one_date_is_refused(run_flow, written):
    assert "is not one date" in (await run_flow(calendar(written)))["error"]["message"]


async def test_sources_of_different_shapes_become_one_table_and_the_failed_are_named(run_flow, server):
    server.on("/a", [{"name": "가", "url": "a/1", "title": ""}])
    flow = Flow().add("each", "for_each", {"title": "공시"}, items=[{"id": id} for id in "abcdefg"])
    flow["nodes"][-1]["params"] |= {"collect": "{{ get.body }}", "on_item_error": "continue"}
    flow.add("get", "http.request", parent="each", url=server.url + "/{{ each.item.id }}")
    flow.add("rows", "table.from_list", after="start", items=[{"title": "나", "summary": "둘"}])
    flow.add("dead", "http.request", {"title": "뉴스"}, after="start", url=server.url + "/gone")
    flow.add("all", "table.gather", after=["each", "rows", "dead", "dead.error"])

    run = await run_flow(flow.output(rows="{{ all.table.rows }}", gaps="{{ all.gaps }}"))

    assert run["outputs"] == {
        "rows": [
            {"title": "가", "link": "a/1", "text": None, "source": "공시"},
            {"title": "나", "link": None, "text": "둘", "source": "rows"},
        ],
        "gaps": "⚠ 공시: b, c, d, e, f +1\n⚠ 뉴스",
    }


@pytest.mark.parametrize(("collect", "message"), [(None, "under “Collect”"), ({"제목": "가"}, "Also called”: 제목")])
async def test_items_that_cannot_be_gathered_say_what_to_change(run_flow, collect, message):
    flow = Flow().add("each", "for_each", items=[1], collect=collect).add("say", "template", parent="each", text="x")
    assert message in (await run_flow(flow.add("all", "table.gather", after="each")))["error"]["message"]


async def test_a_row_is_new_once_and_a_row_with_no_key_is_never_lost(run_flow):
    name = unique("seen")
    flow = Flow(rows="json").add("new", "table.only_new", table="{{ start.rows }}", name=name, keys=["link", "day"])
    flow.add("mark", "table.store", name=name, mode="upsert", keys=["link", "day"])
    flow.output(new="{{ column(new.table, 'n') }}")

    async def new(*keys):
        run = await run_flow(flow, rows=[{"n": n, "link": link, "day": day} for n, (link, day) in enumerate(keys)])
        return run["error"] or run["outputs"]["new"]

    assert await new(("b", 1), ("a", None), ("b", 1), (None, None), (None, None)) == [0, 1, 3, 4]
    assert await new(("a", None), ("b", 1), ("b", 2), (None, None)) == [2, 3]


async def test_rows_become_numbered_paragraphs(run_node):
    table = [{"link": f"https://example.com/{n}", "title": f"소식\n{n}", "won": 1000 if n else None} for n in range(3)]
    written = await run_node("table.to_text", table=table, columns=["title", "won", "link"], top=2)
    assert written["short"] == "1. 소식 0\nhttps://example.com/0\n\n2. 소식 1\n1000\nhttps://example.com/1\n\n… +1"
    assert written["text"].endswith("\n\n3. 소식 2\n1000\nhttps://example.com/2")
    assert (await run_node("table.to_text", table=table[1:2], columns=["won"], labels=True))["text"] == "1. won: 1000"


def test_a_browsers_page_gives_its_links():
    text = """### Page
- Page URL: https://example.com/press/
- link "Skip" [ref=e1]:
  - /url: "#main"
- listitem:
  - 'link "공지: It''s \\"new\\"" [ref=e2] [cursor=pointer]':
    - /url: "2"
- link "Mail":
  - /url: mailto:a@example.com
- link "홈":
  - /url: /
"""
    assert page_links(text) == [
        {"title": '공지: It\'s "new"', "link": "https://example.com/press/2"},
        {"title": "홈", "link": "https://example.com/"},
    ]
    assert page_links("Closed.") is None
