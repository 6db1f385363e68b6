import pytest
from playwright.sync_api import expect

from devtools.databases import ROOT
from tests.harness import Flow, Reply

pytestmark = pytest.mark.profile("embedded")


def serious_faults(page):
    page.evaluate((ROOT / "frontend/node_modules/axe-core/axe.min.js").read_text())
    settled = "document.getAnimations().every(a => a.playState !== 'running' || a.effect.getTiming().iterations > 1)"
    page.wait_for_function(f"() => {settled}")
    return [
        f"{fault['id']}: {node['html'][:160]} {node['failureSummary']}"
        for fault in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(edit, scheme):
    flow = Flow(n={"type": "number", "default": 5}).add("gate", "if", condition="{{ start.n > 3 }}")
    editor = edit(
        flow.add("say", "template", after="gate.true", text="{{ start.n }}").output(said="{{ say.text }}"),
        color_scheme=scheme,
    )
    page, run = editor.page, editor.run()
    editor.open("gate")
    expect(editor.inspector.locator(".preview")).to_be_visible()
    faults = serious_faults(page)
    editor.click("Add a node")
    faults += serious_faults(page)
    for path, sign in (("/", ".workflow-row"), ("/runs", ".list-row"), (f"/runs/{run['id']}", ".timeline-row")):
        page.goto(path)
        expect(page.locator(sign).first).to_be_visible()
        faults += serious_faults(page)

    assert faults == []


def test_korean_syllables_compose_while_saves_and_run_events_arrive(edit, server):
    hold = server.hold()
    flow = Flow().add("slow", "http.request", url=server.on("/slow", Reply({}, hold=hold)))
    editor = edit(flow.add("say", "template", text="[]"))
    editor.click("Run")
    editor.expect_status("slow", "running")
    editor.open("say")
    editor.field("text").get_by_role("textbox").click()
    editor.page.keyboard.press("ArrowLeft")
    browser = editor.page.context.new_cdp_session(editor.page)

    for stages in ("ㅎ하한", "ㄱ그글"):
        for stage in stages:
            browser.send("Input.imeSetComposition", {"text": stage, "selectionStart": 1, "selectionEnd": 1})
            if stage == "하":
                assert editor.nodes()["say"]["params"]["text"] == "[하]"
                hold.set()
                editor.expect_status("say", "succeeded")
        browser.send("Input.insertText", {"text": stages[-1]})
    editor.page.keyboard.type("!")
    assert editor.nodes()["say"]["params"]["text"] == "[한글!]"

    editor.click("Add a node")
    editor.dialog.get_by_role("combobox").focus()
    browser.send("Input.imeSetComposition", {"text": "합", "selectionStart": 1, "selectionEnd": 1})
    browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    expect(editor.dialog.get_by_role("option").first).to_be_visible()
    assert len(editor.nodes()) == 3


def test_the_editor_its_nodes_and_their_problems_speak_korean(edit):
    editor = edit(Flow().add("say", "template", text="{{ nobody.text }}"), locale="ko-KR")
    expect(editor.node("start")).to_contain_text("시작")
    editor.open("say")
    expect(editor.page.locator(".field-error")).to_contain_text("노드가 없습니다")

    editor.click("English")

    expect(editor.page.locator(".field-error")).to_contain_text("There is no node")
