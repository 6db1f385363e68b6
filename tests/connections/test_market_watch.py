from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import psutil
import pytest

from devtools.mcp_peers import playwright_command
from tests.connections.market import Market
from tests.harness import wait_until
from tests.mcp_nodes.conftest import register


@pytest.fixture
def market():
    with Market() as running:
        yield running


@pytest.fixture
def site(install, market):
    xgen = install("web", "worker", env={"XGEN_EGRESS_ALLOW": f"127.0.0.1:{market.web.port}"})
    for connection in market.connections:
        xgen.client().call("POST", "/connections", connection)
    return xgen


@pytest.fixture
def watch(site):
    api = site.client()
    workflow = api.publish(api.call("POST", "/templates/market-watch/use", {})["id"])
    no_holiday = api.upload("holidays.csv", "날짜\n2000-01-01\n")
    return lambda **inputs: api.run(workflow, **{"to": "team@example.com", "holidays": no_holiday, **inputs})


def test_each_item_is_reported_once_even_when_a_source_or_the_mail_is_down(site, market, watch):
    api = site.client()
    days = [datetime.now(ZoneInfo("Asia/Seoul")).date() + timedelta(days) for days in (0, 1)]
    assert watch(holidays=api.upload("holidays.csv", f"날짜\n{days[0]}\n{days[1]}\n"))["status"] == "succeeded"
    assert market.filing_api.count() == 0

    first = watch()
    assert (first["error"], first["outputs"]["new"]) == (None, 5)
    assert market.posts[0].startswith(
        "새 소식 5건, 요약 5건\n\n1. 가람전자\n합병 결정\n합병 결정 요약\nhttps://filings.example.com/2"
    )
    assert "<!channel>" not in market.posts[0]
    assert market.mail.messages[0].get_content().count("R&D 확대 요약") == 1
    assert market.feeds.count() == 30

    assert watch()["status"] == "succeeded"
    assert (len(market.posts), len(market.mail.messages), len(market.model.requests)) == (1, 1, 5)

    market.news["다온물산"] = ["수주 공시"]

    def refuse_once_the_chat_is_posted():
        [run] = api.items("/runs", status="running")
        wait_until(lambda: api.steps(run, node="chat", path="", status="succeeded"))
        return "554 Not today"

    market.mail.replies = [refuse_once_the_chat_is_posted]
    failed = watch()
    assert (failed["error"]["code"], api.step(failed, "chat")["status"]) == ("mail.refused", "succeeded")
    again = api.wait(api.call("POST", f"/runs/{failed['id']}/resume", {}))
    assert len(market.posts) == 2
    assert (again["error"], (again["outputs"] or {}).get("new")) == (None, 1)

    market.filing_api.on("/list", 503)
    market.news["누리화학"] = ["공장 증설"]
    assert watch()["outputs"]["new"] == 1
    digest = market.mail.messages[2].get_content()
    assert "1. 공장 증설" in digest and "⚠ Filings: 가람전자, 가람화학" in digest
    opened = site.sql("select name from connections_breakertransition where state = 'open'")
    assert {row[0] for row in opened} == {f"127.0.0.1:{market.filing_api.port}"}


@pytest.mark.full
@pytest.mark.profile("embedded")
def test_a_page_is_read_in_a_browser_that_ends_with_the_run(site, market, watch):
    market.filings, market.news = {}, {}
    assert watch(page=market.page)["outputs"]["gaps"] == "⚠ Web page"

    register(site.client(), playwright_command(), "playwright", name="browser")
    children = psutil.Process(site.worker.pid).children
    before = set(children(recursive=True))
    digest = watch(page=market.page)["outputs"]["digest"]
    assert f"신제품 출시 요약\n{market.page}1" in digest and f"공지: 가격 인상 요약\n{market.page}2" in digest

    def others():
        return [child for child in set(children(recursive=True)) - before if child.name() != "monty"]

    wait_until(lambda: not others(), "the browser to end")
