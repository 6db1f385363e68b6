import re

import pytest
from playwright.sync_api import expect

from tests.editor.conftest import LAPTOP
from tests.editor.driver import Editor
from tests.harness import wait_until


def test_a_newcomer_sums_a_korean_spreadsheet_and_finds_the_run_after_a_restart(install, open_page, thefts_csv):
    xgen = install()
    page = open_page(xgen.stranger(), viewport=LAPTOP)
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    page.goto(wait_until(lambda: re.search(r"/setup#token=\S+", xgen.log))[0])
    page.get_by_label("User name").fill("mina")
    page.get_by_label("Password").first.fill("a long enough phrase")
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("button", name="Blank canvas").click()

    editor = Editor(page)
    editor.add_after("start", "excel")
    editor.field("file").locator("input[type=file]").set_input_files(thefts_csv)
    expect(editor.field("file")).to_contain_text(thefts_csv.name)
    editor.add_after("read1", "sql")
    editor.write("query", 'select sum("절도 발생") as thefts from read1')
    editor.add_after("sql1", "output")
    editor.click("Run")

    for node in ("start", "read1", "sql1", "output1"):
        editor.expect_status(node, "succeeded")
    expect(editor.data.get_by_text(re.compile("^4,?613$"))).to_be_visible()
    expect(page.locator(".wire-rows")).to_have_text(["3 rows", "1 row"])
    assert '"done"' in frames[-1]

    page.goto("about:blank")
    xgen.restart()
    page.goto("/runs")
    page.get_by_role("link", name="Untitled workflow").first.click()
    expect(editor.data.get_by_text(re.compile("^4,?613$"))).to_be_visible()


@pytest.mark.profile("embedded")
def test_a_chart_of_ones_own_spreadsheet_is_four_clicks_from_the_first_page(page, api, thefts_csv):
    page.goto("/")
    with page.expect_file_chooser() as chooser:
        page.get_by_label("Start from a spreadsheet").click()
    chooser.value.set_files(thefts_csv)
    editor = Editor(page, api)
    expect(editor.output).to_contain_text("똠양서")

    editor.node("read1").locator(".port-add").click()
    editor.dialog.locator('[data-key="table.chart"]').click()
    run = editor.run()

    assert run["status"] == "succeeded"
    expect(editor.output.locator("svg, canvas").last).to_be_visible()
    assert "남대문서" in str(api.step(run, "chart1")["outputs"])


@pytest.mark.profile("embedded")
def test_a_template_that_needs_no_connection_runs_as_it_is(page, api):
    page.goto("/")
    page.get_by_role("button", name="Runs as it is").first.click()

    assert Editor(page, api).run()["status"] == "succeeded"


@pytest.mark.full
@pytest.mark.profile("embedded")
def test_a_workflow_built_on_one_file_becomes_a_form_that_asks_for_another(page, api, thefts_csv):
    page.goto("/")
    page.get_by_label("Start from a spreadsheet").set_input_files(thefts_csv)
    editor = Editor(page, api)
    for after, words in (("read1", "chart"), ("chart1", "write file"), ("write1", "send email")):
        editor.add_after(after, words)
    assert editor.nodes()["send1"]["params"]["attachments"] == ["{{ write1.file }}"]
    editor.click("Undo")
    editor.add_after("write1", "output")
    editor.tidy()

    editor.open("start")
    editor.click("Add to Inputs")
    editor.field("inputs.0.name").get_by_role("textbox").fill("file")
    editor.pick("inputs.0.type", "File")
    editor.open("read1")
    editor.click("Use data from an earlier node", within=editor.field("file"))
    editor.insert("file", "start.file")
    assert editor.nodes()["read1"]["params"]["file"] == "{{ start.file }}"
    editor.click("Publish")
    editor.click("Publish", within=editor.dialog)
    editor.dialog.get_by_role("link").click()
    page.locator("[data-field=file] input[type=file]").set_input_files(thefts_csv)
    expect(page.locator("[data-field=file]")).to_contain_text(thefts_csv.name)
    editor.click("Run")

    expect(page.get_by_role("link", name="table.xlsx")).to_be_visible()
