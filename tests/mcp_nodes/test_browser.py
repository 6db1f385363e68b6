"""The Playwright preset, with a real browser on loopback pages."""

import psutil
import pytest

from devtools.mcp_peers import playwright_command
from devtools.processes import wait_until
from tests.agents.model_server import MODEL, ModelServer, Say
from tests.agents.test_agent import agent, decide
from tests.harness import Flow, Reply
from tests.harness.mock_server import MockServer
from tests.mcp_nodes.conftest import register, tool_flow

pytestmark = pytest.mark.profile("embedded")


def html(body, **headers):
    return Reply(
        f"<!doctype html><title>Page</title>{body}", headers={"Content-Type": "text/html; charset=utf-8", **headers}
    )


@pytest.fixture(scope="module")
def site():
    with MockServer() as running:
        yield running


@pytest.fixture(scope="module")
def own(install_for_module, site):
    """An installation that may reach `site`, and no other port of loopback."""
    return install_for_module(env={"XGEN_EGRESS_ALLOW": f"127.0.0.1:{site.port}"})


@pytest.fixture(scope="module")
def model(own):
    with ModelServer() as running:
        own.client().call("POST", "/connections", running.connection(default_model=MODEL))
        yield running


@pytest.fixture(scope="module")
def browser(own):
    return register(own.client(), playwright_command(), "playwright", name="browser")


def step(tool, **arguments):
    return {"server": "browser", "tool": f"browser_{tool}", "arguments": arguments}


def browsers_of(xgen):
    return psutil.Process(xgen.worker.pid).children(recursive=True)


def test_steps_of_a_run_share_a_browser_that_ends_with_the_run(own, browser, site):
    url = site.on("/prices", html('<h1>시세</h1><a href="/gold">금</a>', **{"Set-Cookie": "seen=1"}))
    site.on("/gold", html("<p>1돈 512,000원</p>"))
    flow = Flow().add("open", "mcp.tool", **step("navigate", url=url))
    flow.add("click", "mcp.tool", **step("click", target="a")).add("shot", "mcp.tool", **step("take_screenshot"))
    flow.output(first="{{ open.text }}", second="{{ click.text }}", files="{{ shot.files }}")
    before = browsers_of(own)

    outputs = own.client().outputs(flow)
    own.client().outputs(tool_flow(browser, "browser_navigate", url=url))

    assert 'heading "시세"' in outputs["first"]
    assert "1돈 512,000원" in outputs["second"]
    assert outputs["files"][0]["content_type"] == "image/png"
    assert site.seen("/gold")[0].headers["Cookie"] == "seen=1"
    assert [request.headers["Cookie"] for request in site.seen("/prices")] == [None, None]
    wait_until(lambda: set(browsers_of(own)) <= set(before), "the browsers to end")


def test_an_agent_that_asks_before_each_action_keeps_its_page(own, browser, site, model):
    api = own.client()
    url = site.on("/basket", html("<button onclick=\"this.textContent = '담김 ' + 6 * 7\">담기</button>"))
    click = Say(calls=[("browser_click", {"target": "button"})])
    model.script(Say(calls=[("browser_navigate", {"url": url})]), click, click, Say("Done."))
    run = api.start(agent("model", {"kind": "mcp", "server": "browser"}))

    for approve in (True, False, True):
        decide(api, run, approve)

    assert api.wait(run)["outputs"]["text"] == "Done."
    assert "담김 42" in str(vars(model.requests[-1]))
    assert site.count("/basket") == 1


def signed_off(url):
    flow = Flow().add("open", "mcp.tool", **step("navigate", url=url)).add("ok", "approval", title="Go on?")
    return flow.add("read", "mcp.tool", after="ok.approved", **step("snapshot")).output(text="{{ read.text }}")


@pytest.mark.full
def test_a_waiting_runs_browser_closes_when_the_run_is_cancelled(own, browser, site):
    api, before = own.client(), set(browsers_of(own))
    api.wait(run := api.start(signed_off(site.on("/cancelled", html("Hello")))), "waiting")
    assert set(browsers_of(own)) - before

    api.call("POST", f"/runs/{run['id']}/cancel")

    wait_until(lambda: set(browsers_of(own)) <= before, "the browser to end")


def test_a_kept_page_is_not_used_once_the_run_has_browsed_on_another_worker(own, browser, site):
    api = own.client()
    api.wait(run := api.start(signed_off(site.on("/moved", html("Hello")))), "waiting")
    # What another worker would leave: a browser step that began after this one let go.
    own.sql(f"update workflows_step set started_at = started_at + 600 where run_id = '{run['id']}' and node = 'open'")

    decide(api, run, True)

    assert api.wait(run)["error"]["code"] == "mcp.no_page"


def test_a_page_that_did_not_load_is_not_read(own, browser, server):
    flow = Flow().add("open", "mcp.tool", **step("navigate", url=server.url))
    flow.add("read", "mcp.tool", after="open.error", **step("snapshot"))

    assert own.client().run(flow)["error"]["code"] == "mcp.no_page"


def test_the_browsers_own_requests_pass_the_guard(own, browser, site, server):
    server.on("*", "private")
    by_name = f"http://localhost:{server.port}"
    script = f"""<script>
      const tries = [fetch("{server.url}/fetch"), fetch("{by_name}/name"), new Promise((done) => {{
        new WebSocket("ws://127.0.0.1:{server.port}/socket").onclose = done }})];
      Promise.allSettled(tries).then(() => document.body.append("all tried"))</script>"""
    url = site.on("/embeds", html(f'<img src="{server.url}/image"><iframe src="{server.url}/frame"></iframe>{script}'))
    redirect = site.on("/redirect", Reply(status=302, headers={"Location": f"{server.url}/redirected"}))
    flow = Flow().add("open", "mcp.tool", **step("navigate", url=url))
    flow.add("wait", "mcp.tool", **step("wait_for", text="all tried"))
    flow.add("follow", "mcp.tool", **step("navigate", url=redirect))

    error = own.client().run(flow)["error"]

    assert (error["node"], error["code"]) == ("follow", "egress.refused")
    assert server.requests == []


def test_no_tool_runs_code_or_touches_local_files(own, browser, tmp_path):
    offered = {tool["name"]: tool["input_schema"] for tool in browser["settings"]["offered_tools"]}
    assert {"browser_navigate", "browser_snapshot"} <= offered.keys()
    assert not {"browser_evaluate", "browser_run_code_unsafe", "browser_file_upload", "browser_drop"} & offered.keys()
    assert "filename" not in offered["browser_take_screenshot"]["properties"]

    for tool, arguments, message in [
        ("browser_evaluate", {"function": "() => 1"}, "not an allowed tool"),
        ("browser_snapshot", {"filename": str(tmp_path / "marker")}, "cannot save local files"),
        ("browser_navigate", {"url": (tmp_path / "marker").as_uri()}, "only full addresses"),
        ("browser_tabs", {"action": "new", "url": "javascript:1"}, "only full addresses"),
        ("browser_snapshot", {}, "No page is open"),
    ]:
        assert message in own.client().run(tool_flow(browser, tool, **arguments))["error"]["message"]


def test_a_loop_item_never_reads_another_items_page(own, browser, site):
    urls = [site.on(f"/item{number}", html(f"<h1>item {number}</h1>")) for number in range(2)]

    def run(concurrency):
        flow = Flow().add("each", "for_each", items=urls, collect="{{ read.text }}", concurrency=concurrency)
        flow.add("open", "mcp.tool", parent="each", **step("navigate", url="{{ each.item }}"))
        flow.add("read", "mcp.tool", parent="each", **step("snapshot"))
        return own.client().run(flow.output(texts="{{ each.results }}"))

    assert [f"item {number}" in text for number, text in enumerate(run(1)["outputs"]["texts"])] == [True, True]
    assert run(2)["error"]["code"] == "mcp.page_taken"


def test_the_research_template_answers_from_pages_and_names_those_it_could_not_read(own, browser, site, server, model):
    api = own.client()
    scripted = site.on("/scripted", html("<script>document.write('금 ' + 512 * 1000)</script>"))
    pages = [scripted, site.on("/plain", html("은 6200")), f"{server.url}/private"]
    workflow = api.publish(api.call("POST", "/templates/browser-research/use")["id"])

    outputs = api.outputs(workflow, question="시세는?", pages="\n".join(pages))

    # The scripted model repeats its prompt.
    first, second = outputs["answer"].split("Source: ")[1:]
    assert first.startswith(pages[0]) and "금 512000" in first
    assert second.startswith(pages[1]) and "은 6200" in second
    assert [failure["item"] for failure in outputs["unread"]] == pages[2:]
