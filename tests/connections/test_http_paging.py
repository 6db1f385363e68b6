import pytest

from apps.common.errors import UserError
from tests.harness import Reply

ITEMS = [{"n": str(n)} for n in range(5)]


def chunk(start):
    return ITEMS[int(start) :][:2]


def after(start):
    return int(start) + 2 if int(start) + 2 < len(ITEMS) else None


def by_page(request):
    return {"data": {"list": chunk(2 * int(request.query.get("page", 1)) - 2)}}


def by_cursor(request):
    start = request.json["after"] or 0
    return {"list": chunk(start), "meta": {"next": after(start)}}


def by_address(request):
    start = request.query.get("from", 0)
    return {"list": chunk(start), "next": after(start) and f"?from={after(start)}"}


def by_link(request):
    start = request.query.get("from", 0)
    return Reply(chunk(start), headers={"Link": f'</?from={after(start)}>; rel="next"'} if after(start) else {})


def by_xml(request):
    items = "".join(f"<item><n>{item['n']}</n></item>" for item in chunk(2 * int(request.query["pageNo"])))
    return Reply(f"<response><items>{items}</items></response>", headers={"Content-Type": "text/xml"})


@pytest.mark.parametrize(
    ("api", "params"),
    [
        (by_page, {"paging": "page"}),
        (lambda request: chunk(request.query.get("offset", 0)), {"paging": "offset"}),
        (
            by_cursor,
            {
                "paging": "cursor",
                "method": "POST",
                "body": {"after": None},
                "page_parameter": "after",
                "next_path": "meta.next",
            },
        ),
        (by_address, {"paging": "next_url"}),
        (by_link, {"paging": "link"}),
        (by_xml, {"paging": "page", "page_parameter": "pageNo", "query": {"pageNo": 0}, "items_path": "item"}),
    ],
)
async def test_every_item_arrives_once_and_in_order(run_node, server, api, params):
    assert (await run_node("http.request", url=server.on("/", api), **params))["items"] == ITEMS


async def test_it_stops_where_the_author_says(run_node, server):
    called = await run_node("http.request", url=server.on("/", by_page), paging="page", max_pages=2)
    assert (called["items"], server.count()) == (ITEMS[:4], 2)


@pytest.mark.parametrize("items_path", ["", "list"])
async def test_an_error_in_place_of_a_page_is_not_taken_for_the_end(run_node, server, items_path):
    pages = [{"total": 2, "list": ITEMS[:2]}, {"message": "over the quota"}]
    with pytest.raises(UserError, match="over the quota"):
        await run_node("http.request", url=server.on("/", *pages), paging="page", items_path=items_path)
    counted = await run_node("http.request", url=server.on("/", *pages), paging="page", total_path="total")
    assert counted["items"] == ITEMS[:2]


@pytest.mark.parametrize(
    ("page", "params", "message"),
    [
        (ITEMS, {"paging": "page"}, "second page is the same as the first"),
        ({"a": [1], "b": {"c": [2]}}, {"paging": "page"}, "Lists in the response: a, b.c"),
        ({"list": [1], "meta": {"nextToken": "x"}}, {"paging": "cursor"}, "it has meta.nextToken"),
        ("<r><i><n>1</n></i><i><n>2</n></i></r>", {"paging": "page"}, "Lists in the response: r.i"),
        ("<r><i><n>1</n></i><i><n>2</n></i></r>", {"paging": "page", "items_path": "item"}, "response: r.i"),
        ({"list": [1], "after": "x"}, {"paging": "cursor", "items_path": "lst"}, "no “lst”"),
    ],
)
async def test_a_wrong_setting_is_an_error_rather_than_one_page(run_node, server, page, params, message):
    with pytest.raises(UserError, match=message):
        await run_node("http.request", url=server.on("/", page), **params)


async def test_a_next_page_on_another_host_gets_no_credentials(run_node, connect, server, other_server):
    url = server.on("/", {"list": [1], "next": other_server.on("/", {"list": [2]})})
    with pytest.raises(UserError, match="so it is not sent to"):
        await run_node(
            "http.request", connection=await connect("http", base_url=url, api_key="key-1"), paging="next_url"
        )
    await run_node("http.request", url=url, headers={"X-Key": "key-1"}, paging="next_url")
    assert [request.headers["X-Key"] for request in other_server.seen()] == [None]


async def test_an_xml_error_in_place_of_a_page_is_not_taken_for_the_end(run_node, server):
    first = "<response><header><code>00</code></header><body><item><n>1</n></item></body></response>"
    refusal = "<response><header><code>22</code><message>over the quota</message></header></response>"
    with pytest.raises(UserError, match="over the quota"):
        await run_node("http.request", url=server.on("/", first, refusal), paging="page", items_path="item")
    url = server.on("/", "<list><item><n>1</n></item></list>", "<list/>")
    assert (await run_node("http.request", url=url, paging="page", items_path="item"))["items"] == [{"n": "1"}]
