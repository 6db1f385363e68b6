import pytest
from playwright.sync_api import expect

from apps.common.ids import new_id
from tests.agents.model_server import MODEL, ModelServer, Say
from tests.harness import Flow, Reply

embedded = pytest.mark.profile("embedded")


def rate_flow(url, text="{{ rate.body.krw }}"):
    return (
        Flow()
        .add("rate", "http.request", {"retry": 0}, url=url)
        .add("say", "template", text=text)
        .output(said="{{ say.text }}")
    )


def test_a_node_shows_running_then_done_also_after_the_page_is_reloaded(edit, server):
    hold = server.hold()
    editor = edit(rate_flow(server.on("/rate", Reply({"krw": 1390}, hold=hold))))
    editor.click("Run")
    editor.expect_status("rate", "running")
    editor.page.reload()
    editor.expect_status("rate", "running")
    hold.set()

    editor.expect_status("result", "succeeded")
    expect(editor.data).to_contain_text("1390")


@embedded
def test_running_one_node_repeats_no_call_and_a_pin_stays_in_the_editor(edit, api, server):
    editor = edit(rate_flow(server.on("/rate", {"krw": 1}, {"krw": 2})))
    editor.run()
    editor.open("say")
    editor.write("text", "Rate {{ rate.body.krw }}")
    expect(editor.node("result")).to_contain_text("Out of date")
    expect(editor.node("rate")).not_to_contain_text("Out of date")

    assert api.step(editor.run("Run this node"), "say")["outputs"] == {"text": "Rate 1"}
    expect(editor.node("rate")).to_contain_text("Reused")
    assert server.count("/rate") == 1

    editor.open("rate")
    editor.click("Pin")
    expect(editor.node("rate")).to_contain_text("Pinned")
    editor.click("Other ways to run")
    assert editor.run("Run without reusing results", "menuitem")["outputs"] == {"said": "Rate 1"}
    assert api.outputs(api.publish(editor.id)) == {"said": "Rate 2"}


@embedded
def test_a_failed_run_is_fixed_and_resumed_without_repeating_what_finished(edit, server):
    editor = edit(rate_flow(server.on("/rate", {"krw": 1390}), "{{ rate.body.usd }}"))
    failed = editor.run()
    editor.expect_status("say", "failed")
    expect(editor.output.get_by_role("alert")).to_contain_text("usd")
    editor.write("text", "{{ rate.body.krw }}")
    editor.saved()

    editor.click("History")
    editor.choose(editor.inspector.get_by_role("combobox", name="Status"), "Failed")
    editor.inspector.get_by_role("link").click()
    expect(editor.page.get_by_role("region", name="Timeline").locator(".timeline-row")).to_have_count(3)
    expect(editor.node("say")).to_contain_text("rate.body.usd")
    editor.click("Resume after a fix")
    editor.click("Resume with the draft", "menuitem")

    expect(editor.data.locator("[data-output=said]")).to_contain_text("1390")
    assert failed["id"] not in editor.page.url
    assert server.count("/rate") == 1
    editor.click("Run again")
    server.wait_for("/rate", 2)


@embedded
def test_stop_cancels_a_call_in_flight(edit, server):
    editor = edit(rate_flow(server.on("/rate", Reply({}, hold=server.hold()))))
    editor.click("Run")
    editor.expect_status("rate", "running")
    editor.click("Stop")

    editor.expect_status("rate", "cancelled")
    expect(editor.data).to_contain_text("The run was stopped.")


@embedded
def test_a_loop_shows_each_round_and_retries_only_its_failed_items(edit, server):
    url = server.on("/a", {"n": "first"}).removesuffix("a")
    server.on("/b", 400, {"n": "second"})
    flow = Flow().add("loop", "for_each", items=["a", "b"], collect="{{ get.body.n }}", on_item_error="continue")
    editor = edit(
        flow.add("get", "http.request", parent="loop", url=url + "{{ loop.item }}").output(all="{{ loop.results }}")
    )
    editor.run()
    expect(editor.node("loop")).to_contain_text("Some items failed")
    editor.open("get")
    editor.click("Rounds", "tab")
    editor.output.get_by_role("button", name="#1").click()
    expect(editor.output).to_contain_text("first")

    editor.click("Close the inspector")
    editor.click("Timeline", "link")
    editor.click("Retry failed items")

    expect(editor.data.locator("[data-output=all]")).to_contain_text("second")
    assert (server.count("/a"), server.count("/b")) == (1, 2)


@embedded
def test_an_approver_decides_in_the_inbox(xgen, api, open_page):
    approver = xgen.client("runner")
    flow = Flow().add("ask", "approval", title="Pay the invoice?", approvers=[approver.username])
    run = api.wait(api.start(flow.output(after="ask.approved", note="{{ ask.comment }}")), "waiting")
    page = open_page(approver)
    page.goto("/approvals")
    page.get_by_label("Comment").fill("확인했습니다")
    page.get_by_role("button", name="Approve").click()

    expect(page.get_by_text("Nothing waits for a decision")).to_be_visible()
    assert api.wait(run)["outputs"] == {"note": "확인했습니다"}


@embedded
def test_a_dead_letter_can_be_discarded(xgen, api, page):
    run = api.run(Flow().add("boom", "fail", message="no"))
    xgen.sql(f"update workflows_run set dead_letter = true where id = '{run['id']}'")
    page.goto(f"/runs/{run['id']}")
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    page.get_by_role("button", name="Discard").click()

    expect(page.get_by_role("button", name="Discard")).to_have_count(0)
    assert not api.call("GET", f"/runs/{run['id']}")["dead_letter"]


@embedded
def test_a_models_text_streams_in_place(edit, api, server):
    hold = server.hold()
    with ModelServer() as model:
        model.script(Say(["안녕하세요, ", "**분석가**님"], hold=hold))
        connection = api.call("POST", "/connections", model.connection("openai", f"model {new_id()}"))["name"]
        editor = edit(Flow().add("ask", "llm.prompt", connection=connection, model=MODEL, prompt="인사"))
        editor.open("ask")
        editor.click("Run this node")

        expect(editor.output.locator("strong")).to_have_text("분석가")
        editor.expect_status("ask", "running")
        hold.set()
        editor.expect_status("ask", "succeeded")


def test_a_long_output_is_fetched_once_for_the_pickers_and_not_after_each_edit(edit, api):
    flow = Flow().add("big", "set", values={"found": "{{ {'numbers': range(50000), 'city': 'Busan'} }}"})
    workflow = api.create(flow.add("say", "template", text="Hello"))
    api.call("POST", f"/workflows/{workflow}/draft/runs", {}, wait=30)
    assert api.call("GET", f"/workflows/{workflow}/samples")["big"]["step"]["outputs"] is None
    editor, asked = edit(workflow), []
    editor.page.on("request", lambda request: asked.append(request.url))

    editor.open("say")
    editor.click("Inside found")
    expect(editor.data.get_by_role("group", name="Input", exact=True)).to_contain_text("Busan")
    with editor.page.expect_response("**/samples"):
        editor.field("text").get_by_role("textbox").fill("Goodbye")

    expect(editor.output).to_contain_text("Out of date")
    assert sum(url.endswith("/steps/2") for url in asked) == 1
