import random
from decimal import Decimal
from urllib.parse import urljoin

import pytest

from apps.common.errors import UserError
from apps.workflows.nodes.support.pages import absolute
from tests.harness import Flow, Reply

RSS = """<?xml version="1.0" encoding="EUC-KR"?>
<rss version="2.0"><channel><title>경제 뉴스</title><link>https://news.example.com/</link>
<item><title>똠방전자 R&amp;D 확대</title><link>/a?x=1&y=2</link><pubDate>Mon, 04 Jan 2027 07:30:00 KST</pubDate>
<description><![CDATA[<p>매출이 <b>12%</b> 늘었다.</p><script>x()</script>]]></description>
<category>IT</category></item>
<item><guid isPermaLink="false">n-2</guid><title>둘째</title><pubDate>2027-01-04 09:00:00</pubDate></item>
</channel></rss>"""

PAGE = """<html><head><title> 공지 </title><style>p{}</style></head><body>
<ul><li class=news><a href="/n/1">첫째 <b>소식</b></a> <time>01-04</time><li class=news><a href="2">둘째</a></ul>
<table><tr><th rowspan=2>구<th colspan=2>인구<tr><th>남<th>여<tr><td rowspan=2>중구<td>1<td>2<tr><td>3<td>4</table>
<script>hidden()</script>끝"""


async def test_json_keeps_every_digit_and_takes_a_path(run_node):
    parsed = await run_node("parse.json", source='```json\n{"a": [{"b": 12345678901234567.89}]}\n```', path="a.0.b")
    assert parsed == {"data": Decimal("12345678901234567.89")}
    with pytest.raises(UserError, match=r"no “b” .* names there are: a"):
        await run_node("parse.json", source='{"a": 1}', path="b")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
async def test_a_file_reads_the_same_in_any_usual_encoding(run_node, tmp_path, encoding):
    (path := tmp_path / "data.json").write_text('{"회사": "똠방전자 주식회사",\r\n "주소": "서울특별시"}', encoding)
    assert (await run_node("parse.json", source=path))["data"] == {"회사": "똠방전자 주식회사", "주소": "서울특별시"}


@pytest.mark.parametrize("count", [0, 1, 2])
@pytest.mark.parametrize("path", ["item", "r.item", "n:item", "//n:r/item[@id]"])
async def test_xml_items_are_a_list_however_many_there_are(run_node, count, path):
    items = '<n:item id="1"><code>00123</code><tag>a</tag><tag>b</tag><note>x <b>y</b> z</note></n:item>' * count
    parsed = await run_node("parse.xml", source=f'<r xmlns="urn:a" xmlns:n="urn:b">{items}</r>', items_path=path)
    item = {"@id": "1", "code": "00123", "tag": ["a", "b"], "note": {"b": "y", "#text": "x y z"}}
    assert parsed["items"] == [item] * count


async def test_an_entity_reaches_no_file_or_server(run_node, server, tmp_path):
    (marker := tmp_path / "marker").write_text("marker-text")
    for place in (marker.as_uri(), server.on("/entity", "marker-text")):
        doctype = f'<!DOCTYPE rss [<!ENTITY e SYSTEM "{place}">]>'
        document = doctype + '<rss version="2.0"><channel><title>&e;</title></channel></rss>'
        with pytest.raises(UserError, match="not valid XML"):
            await run_node("parse.xml", source=document)
        assert "marker-text" not in str(await run_node("parse.rss", source=document))
    assert server.count() == 0


NESTED_ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("node", "source", "message"),
    [
        ("parse.json", '{"a": 1,\n"b": }', "line 2"),
        ("parse.json", "[" * 100_000, "not valid JSON"),
        ("parse.json", "", "not valid JSON"),
        ("parse.xml", "<a>\n<b></a>", "line 2"),
        ("parse.xml", "<a>" * 5000 + "</a>" * 5000, "depth"),
        ("parse.xml", f'<!DOCTYPE a [<!ENTITY e0 "text">{NESTED_ENTITIES}]><a>&e9;</a>', "not valid XML"),
        ("parse.html", "<div>" * 5000 + "lost", "not valid HTML"),
        ("parse.rss", RSS[: RSS.index("<item><guid")], "not valid RSS"),
        ("parse.rss", PAGE, "not valid RSS"),
    ],
    ids=range(9),
)
async def test_a_malformed_document_names_its_fault(run_node, node, source, message):
    with pytest.raises(UserError, match=message):
        await run_node(node, source=source)


async def test_html_gives_its_text_and_links(run_node):
    page = await run_node("parse.html", source=PAGE, selector="li.news", base_url="https://example.com/n/")
    assert page["title"] == "공지"
    assert page["text"] == "첫째 소식 01-04\n둘째\n구 인구\n남 여\n중구 1 2\n3 4\n끝"
    assert page["items"] == [
        {"text": "첫째 소식 01-04", "link": "https://example.com/n/1"},
        {"text": "둘째", "link": "https://example.com/n/2"},
    ]


async def test_a_parser_reads_the_request_wired_into_it(run_flow, run_node, server):
    url = server.on("/old", Reply(status=301, headers={"Location": server.on("/n/", PAGE)}))
    flow = Flow().add("get", "http.request", url=url).add("page", "parse.html", selector="li.news")
    run = await run_flow(flow.output(links="{{ column(page.items, 'link') }}"))
    assert run["outputs"] == {"links": [f"{server.url}/n/1", f"{server.url}/n/2"]}
    with pytest.raises(UserError, match="Say what to read"):
        await run_node("parse.html")


async def test_html_fields_and_tables_become_rows(run_node):
    fields = [{"name": "day", "selector": "time"}, {"name": "to", "selector": "a", "attribute": "href"}]
    listed = await run_node("parse.html", source=PAGE, selector=".news", fields=fields)
    assert listed["items"] == [{"day": "01-04", "to": "/n/1"}, {"day": None, "to": "2"}]
    assert (await run_node("parse.html", source=PAGE, selector="table"))["items"] == [
        {"구": "중구", "인구 남": "1", "인구 여": "2"},
        {"구": "중구", "인구 남": "3", "인구 여": "4"},
    ]
    with pytest.raises(UserError, match="not a CSS selector"):
        await run_node("parse.html", source=PAGE, selector="li[")


async def test_a_korean_feed_keeps_its_text_links_and_zone(run_node, tmp_path):
    (path := tmp_path / "feed.xml").write_text(RSS, "cp949")
    first, second = (await run_node("parse.rss", source=path))["items"]
    assert first == {
        "id": "https://news.example.com/a?x=1&y=2",
        "title": "똠방전자 R&D 확대",
        "link": "https://news.example.com/a?x=1&y=2",
        "published": "2027-01-04T07:30:00+09:00",
        "summary": "매출이 12% 늘었다.",
        "author": None,
        "categories": ["IT"],
    }
    assert (second["id"], second["link"], second["published"]) == ("n-2", None, "2027-01-04T09:00:00")


async def test_atom_reads_like_rss(run_node):
    entry = (
        '<id>u:1</id><title>a &lt; b</title><link href="https://example.com/1"/><updated>2027-01-04T00:00:00Z</updated>'
    )
    feed = await run_node(
        "parse.rss", source=f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{entry}</entry></feed>'
    )
    assert [(item["id"], item["title"], item["published"]) for item in feed["items"]] == [
        ("u:1", "a < b", "2027-01-04T00:00:00+00:00")
    ]


def feed_of(item):
    spaces = 'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:m="http://search.yahoo.com/mrss/"'
    return f'<rss version="2.0" {spaces}><channel><item>{item}</item><item><title>끝</title></item></channel></rss>'


@pytest.mark.parametrize(
    ("item", "field", "value"),
    [
        ("<title>R&D &nbsp;1 < 2&hellip;\x0b</title>", "title", "R&D 1 < 2…"),
        ("<title>영화 &lt;Dune&gt; 개봉</title>", "title", "영화 <Dune> 개봉"),
        ("<title>영화 <기생충> 개봉</title>", "title", "영화 <기생충> 개봉"),
        ("<title>&lt;b&gt;가람&lt;/b&gt; &amp;quot;증설&amp;quot;</title>", "title", '가람 "증설"'),
        ("<title>A&amp;amp;B &amp;copy=1</title>", "title", "A&B &copy=1"),
        ("<m:title>사진</m:title><title>기사</title>", "title", "기사"),
        ("<description>하나<br>둘 <b>셋</description>", "summary", "하나\n둘 셋"),
        ("<description><p>하나</p><p>둘</p></description>", "summary", "하나\n둘"),
        ("<description><![CDATA[a &amp; b]]></description><link>?a&copy=1</link>", "summary", "a & b"),
        ("<link>https://example.com/?a=1&copy=2</link>", "link", "https://example.com/?a=1&copy=2"),
        ("<guid>https://example.com/1</guid>", "link", "https://example.com/1"),
        ("<dc:date>2027-01-04T09:00:00+09:00</dc:date>", "published", "2027-01-04T09:00:00+09:00"),
        ("<dc:creator>경제부</dc:creator>", "author", "경제부"),
    ],
)
async def test_a_feed_is_read_as_publishers_really_write_it(run_node, item, field, value):
    first, last = (await run_node("parse.rss", source=feed_of(item)))["items"]
    assert (first[field], last["title"]) == (value, "끝")


async def test_rss_1_and_atoms_links_bases_and_authors_are_read(run_node):
    rdf = """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
    <channel><title>소식</title></channel><item><title>가</title><link>https://example.com/1</link></item></r:RDF>"""
    feed = await run_node("parse.rss", source=rdf)
    assert (feed["title"], [item["link"] for item in feed["items"]]) == ("소식", ["https://example.com/1"])

    own = '<rss xmlns="urn:publisher"><channel><item><title>가</title></item></channel></rss>'
    assert [item["title"] for item in (await run_node("parse.rss", source=own))["items"]] == ["가"]

    atom = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.com/blog/"><entry>
    <link rel="edit" href="edit"/><link href="1"/><author><name>편집부</name></author><category term="IT"/>
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>가</p><p>나</p></div></content></entry></feed>"""
    [item] = (await run_node("parse.rss", source=atom))["items"]
    assert (item["link"], item["author"], item["summary"]) == ("https://example.com/blog/1", "편집부", "가\n나")
    assert item["categories"] == ["IT"]


def test_an_address_is_resolved_as_the_standard_library_resolves_it():
    pick = random.Random(5).choice
    pieces = ["/", "/", "/", "a", "기사", ".", "..", "?", "x=1", "#", "https://b.example", "http://c:80", ";", "%20"]
    for _ in range(5000):
        base = pick(["https://a.example", "https://a.example/n/1?q", "http://user@a.example/", ""])
        address = "".join(pick(pieces) for _ in range(pick(range(1, 7))))
        assert absolute(base, address) == urljoin(base, address)
