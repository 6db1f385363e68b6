import json

import pytest
from playwright.sync_api import expect

from tests.editor.driver import Editor
from tests.harness import Flow, wait_until

pytestmark = pytest.mark.profile("embedded")


def saying(text, name="Flow", **inputs):
    return Flow(name, **inputs).add("say", "template", text=text).output(said="{{ say.text }}")


def retype(editor, text):
    editor.open("say")
    editor.write("text", text)


def text_of(editor):
    return editor.nodes()["say"]["params"]["text"]


def test_an_older_tab_cannot_overwrite_a_newer_save_and_keeps_its_edits(edit, api):
    first = edit(saying("old"))
    second = edit(first.id)
    second.open("say")
    retype(first, "first")
    assert text_of(first) == "first"
    assert api.call("GET", f"/workflows/{first.id}")["revision"] == 2, "the idle tab wrote nothing"

    second.write("text", "second")
    second.expect_save_state("conflict")
    assert text_of(first) == "first"
    second.page.on("dialog", lambda leaving: leaving.accept())
    second.page.reload()
    second.click("Compare")
    expect(second.dialog.locator(".difference")).to_have_text(["− first", "+ second"])
    second.page.keyboard.press("Escape")
    second.click("Keep mine")

    assert text_of(second) == "second"


def test_a_pending_save_goes_to_its_own_workflow_after_going_back(edit, api):
    b = api.create(saying("b", "Pending B"))
    editor = edit(saying("a"))
    page, held = editor.page, []
    editor.click("All workflows", "link")
    page.get_by_role("link", name="Pending B").click()
    expect(editor.node("say").locator(".node-summary")).to_have_text("b")
    page.route(f"**/api/v1/workflows/{b}", lambda route: held.append(route))
    retype(editor, "edited")
    page.evaluate("history.go(-2)")
    expect(editor.node("say").locator(".node-summary")).to_have_text("a")
    wait_until(lambda: page.wait_for_timeout(20) or held)[0].continue_()

    wait_until(lambda: "edited" in str(api.call("GET", f"/workflows/{b}/export")))
    assert api.call("GET", f"/workflows/{editor.id}")["revision"] == 1


def test_no_edit_is_lost_when_the_connection_drops_after_the_server_saved(edit):
    editor = edit(saying("old"))

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    editor.page.route(f"**/api/v1/workflows/{editor.id}", lose_the_answer)
    retype(editor, "one")
    editor.expect_save_state("offline")
    editor.write("text", "two")
    editor.page.unroute_all(behavior="wait")

    assert text_of(editor) == "two"
    editor.page.errors[:] = [error for error in editor.page.errors if "ERR_FAILED" not in error]


def test_versions_are_named_compared_and_restored(edit):
    editor = edit(saying("first"))
    editor.click("Publish")
    editor.dialog.get_by_label("Version name").fill("For March")
    editor.click("Publish", within=editor.dialog)
    editor.click("Done")
    retype(editor, "second")
    editor.click("Versions")
    expect(editor.inspector.get_by_label("Name of v1")).to_have_value("For March")

    editor.click("Compare")
    expect(editor.dialog.locator("[data-mark]")).to_have_count(1)
    expect(editor.dialog.locator('[data-node="say"]')).to_have_attribute("data-mark", "changed")
    editor.click("Restore v1")

    assert text_of(editor) == "first"


def test_a_saved_test_runs_with_one_click_and_stops_a_bad_publish(edit):
    editor = edit(saying("right"))
    editor.run()
    editor.click("Tests")
    editor.click("Save the last run as a test")
    editor.click("Save")
    editor.click("Run tests")
    expect(editor.inspector).to_contain_text("1 of 1 passed")

    retype(editor, "wrong")
    editor.click("Publish")
    editor.click("Publish", within=editor.dialog)

    expect(editor.dialog.get_by_role("alert")).to_contain_text("“Test 1” failed")


def test_an_exported_file_imports_as_the_same_workflow(edit, api, tmp_path):
    editor = edit(saying("안녕", "월간 보고"))
    editor.click("More")
    with editor.page.expect_download() as download:
        editor.click("Export", "menuitem")
    download.value.save_as(exported := tmp_path / download.value.suggested_filename)
    (broken := tmp_path / "broken.json").write_text("{nope")

    editor.click("All workflows", "link")
    editor.page.get_by_label("Workflow file").set_input_files(broken)
    expect(editor.page.get_by_text("is not a workflow file")).to_be_visible()
    editor.page.get_by_label("Workflow file").set_input_files(exported)
    copy = Editor(editor.page, api)

    assert copy.id != editor.id
    assert copy.saved() == editor.saved() == json.loads(exported.read_bytes())


def test_the_form_names_a_bad_input_and_shows_every_digit_as_text(api, page):
    workflow = api.publish(saying("<img src=x onerror=alert(1)> **{{ start.amount }}**", amount="number"))
    page.goto(f"/workflows/{workflow}/form")
    page.get_by_label("amount").fill("lots")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator("[data-field=amount] .field-error")).to_contain_text("number")

    page.get_by_label("amount").fill("12,345,678,901,234,567.89")
    page.keyboard.press("Enter")

    said = page.locator("[data-output=said]")
    expect(said.locator("strong")).to_have_text("12345678901234567.89")
    expect(said).to_contain_text("<img src=x")
    expect(said.locator("img")).to_have_count(0)


def test_a_missing_connection_stops_publishing_until_it_is_added(edit, server):
    editor = edit(Flow().add("call", "http.request", connection="ledger api"))
    expect(editor.node("call")).to_contain_text("Needs attention")
    editor.click("Publish")
    expect(editor.dialog).to_contain_text("There is no connection “ledger api”")
    editor.click("Open “HTTP request”")

    editor.click("Add a connection")
    editor.fill_dialog(base_url=server.url, api_key="a ledger key")
    editor.click("Save", within=editor.dialog)

    expect(editor.node("call")).not_to_contain_text("Needs attention")


def test_publishing_runs_tests_that_post_only_when_asked_to(edit, server):
    flow = Flow().add("post", "http.request", method="POST", url=server.on("/entries", {})).output(done=True)
    editor = edit(flow | {"tests": [{"name": "posts", "expected": {"done": True}}]})

    for button, posts in (("Publish without testing", 0), ("Test, then publish", 1)):
        editor.click("Publish")
        editor.click(button)
        editor.click("Done")
        assert server.count("/entries") == posts


@pytest.mark.full
def test_a_draft_is_named_and_restored_without_being_published(edit):
    editor = edit(saying("first"))
    editor.click("Versions")
    editor.inspector.get_by_label("Name the draft as it is now").fill("Before the change")
    editor.click("Keep")
    expect(editor.inspector.get_by_label("Name of v1")).to_have_value("Before the change")
    editor.open("say")
    editor.write("text", "second")
    editor.click("Versions")
    editor.click("Restore")

    expect(editor.node("say")).to_contain_text("first")
    assert editor.client.call("GET", f"/workflows/{editor.id}")["published_version"] is None


@pytest.mark.full
def test_a_workflow_file_saved_in_another_encoding_is_refused_rather_than_garbled(page, tmp_path):
    path, text = tmp_path / "flow.json", json.dumps(saying("안녕하세요"), ensure_ascii=False)
    page.goto("/")

    for encoding, shown in (("cp949", "“flow.json” is not UTF-8"), ("utf-8-sig", "안녕하세요")):
        path.write_text(text, encoding)
        page.reload()
        page.get_by_label("Workflow file").set_input_files(path)
        expect(page.get_by_text(shown)).to_be_visible()
