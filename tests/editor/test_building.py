import pytest
from playwright.sync_api import expect

from tests.editor.driver import middle
from tests.harness import Flow

pytestmark = pytest.mark.profile("embedded")


def greeting():
    return Flow().add("hello", "template", text="Hello").add("loud", "template", text="{{ upper(hello.text) }}!")


def test_search_knows_peoples_words_in_both_languages(edit):
    editor = edit(Flow())
    editor.page.keyboard.press("n")
    for words, found in {"excel": "table.read", "group by": "table.group", "합계": "table.group"}.items():
        editor.dialog.get_by_role("combobox").fill(words)
        expect(editor.dialog.get_by_role("option").first).to_have_attribute("data-key", found)
    editor.search("cron")

    expect(editor.inspector).to_contain_text("chedule")


def test_a_workflow_is_built_and_run_with_the_keyboard_alone(edit):
    editor = edit(Flow())
    keyboard = editor.page.keyboard
    for words, node in (("template", "template1"), ("output", "output1")):
        keyboard.press("n")
        editor.search(words)
        expect(editor.node(node)).to_be_in_viewport(ratio=1)
        expect(editor.inspector.get_by_role("textbox").nth(1)).to_be_visible()
        if node == "template1":
            keyboard.press("e")
            keyboard.type("no mouse")
            keyboard.press("Escape")
    keyboard.press("Control+Enter")

    expect(editor.data.locator("[data-output=text]")).to_contain_text("no mouse")
    assert editor.wires() == {("start", "template1"), ("template1", "output1")}
    keyboard.press("?")
    expect(editor.dialog).to_contain_text("Find a node")


def test_wiring_refuses_a_cycle_adds_on_the_empty_canvas_and_inserts_on_an_edge(edit):
    editor = edit(greeting().add("sorted", "table.sort", after=[]))
    editor.grab(editor.port("loud", "out"), editor.node("hello"))
    expect(editor.node("hello")).to_have_attribute("data-faded", "true")
    expect(editor.node("sorted")).to_have_attribute("data-faded", "true")
    editor.page.mouse.up()
    expect(editor.page.get_by_text("would make a cycle")).to_be_visible()

    x, y = middle(editor.node("loud"))
    editor.drag(editor.port("hello", "error"), (x, y - 140))
    editor.search("fail")
    editor.page.keyboard.press("Escape")
    editor.page.mouse.move(
        *[(a + b) / 2 for a, b in zip(middle(editor.node("start")), middle(editor.node("hello")), strict=True)]
    )
    editor.page.locator(".wire-button:visible").first.click()
    editor.search("wait")

    assert editor.wires() == {("start", "wait1"), ("wait1", "hello"), ("hello", "loud"), ("hello", "fail1")}
    assert {"from": "hello", "to": "fail1", "port": "error"} in editor.saved()["edges"]


def test_pasted_nodes_keep_their_references_and_undo_takes_them_back(edit):
    editor = edit(greeting(), permissions=["clipboard-read", "clipboard-write"])
    editor.open("hello")
    editor.node("loud").click(modifiers=["Shift"])
    editor.page.keyboard.press("Control+c")

    other = edit(Flow().add("hello", "template", text="taken"), page=editor.page)
    other.page.keyboard.press("Control+v")
    expect(other.node("hello1")).to_be_visible()
    assert other.nodes()["loud"]["params"] == {"text": "{{ upper(hello1.text) }}!"}
    assert ("hello1", "loud") in other.wires()

    other.page.keyboard.press("Control+z")
    assert set(other.nodes()) == {"start", "hello"}
    other.page.keyboard.press("Control+Shift+z")
    other.page.keyboard.press("Control+f")
    other.search("loud")
    other.page.keyboard.press("Control+d")
    assert set(other.nodes()) == {"start", "hello", "hello1", "loud", "loud1"}


def test_notes_moves_and_tidying_are_saved(edit):
    editor = edit(greeting())
    x, y = middle(editor.node("loud"))
    editor.drag(editor.node("loud"), (x, y + 150))
    assert editor.nodes()["loud"]["position"]["y"] > 100
    editor.click("Tidy up")
    assert editor.nodes()["loud"]["position"]["y"] == 0

    editor.click("Add a sticky note")
    expect(editor.page.locator(".note textarea")).to_be_focused()
    editor.page.keyboard.type("Ask first")
    assert editor.saved()["notes"][0]["text"] == "Ask first"


def test_a_dropped_file_is_read_and_its_columns_are_picked_and_dragged(edit, thefts_csv):
    editor = edit(Flow())
    make = """([bytes, name]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
    }"""
    files = editor.page.evaluate_handle(make, [list(thefts_csv.read_bytes()), thefts_csv.name])
    editor.page.locator(".canvas").dispatch_event("drop", {"dataTransfer": files, "clientX": 900, "clientY": 350})
    expect(editor.output).to_contain_text("똠양서")

    editor.add_after("read1", "chart")
    editor.choose(editor.field("x").locator("input").first, "관서명")
    editor.data.get_by_role("button", name="절도 발생").drag_to(editor.field("y").locator("input:visible"))

    assert editor.nodes()["chart1"]["params"] == {"x": "관서명", "y": ["절도 발생"]}


def test_references_are_completed_previewed_and_built_into_conditions(edit):
    editor = edit(Flow(amount={"type": "number", "default": 12345678901234567890}).add("say", "template", text="x"))
    editor.run()
    editor.open("say")
    editor.write("text", "Total ")
    editor.page.keyboard.type("{{amo")
    expect(editor.page.get_by_role("option", name="start.amount")).to_have_attribute("aria-selected", "true")
    editor.page.keyboard.press("Enter")
    expect(editor.field("text").locator(".preview")).to_have_text("Total 12345678901234567890")

    editor.add_after("say", "if")
    expect(editor.node("if1")).to_contain_text("Needs attention")
    expect(editor.field("condition").locator(".field-error")).to_be_visible()
    editor.choose(editor.inspector.get_by_role("combobox", name="Value to check"), "start.amount")
    editor.choose(editor.inspector.get_by_role("combobox", name="Comparison"), "is more than")
    editor.inspector.get_by_role("textbox", name="Compare with").fill("1,000")

    expect(editor.field("condition").locator(".preview")).to_have_text("true")
    nodes = editor.nodes()
    assert nodes["if1"]["params"] == {"condition": "{{ start.amount > 1000 }}"}
    assert nodes["start"]["params"]["inputs"][0]["default"] == 12345678901234567890


def test_a_wire_around_a_gate_asks_for_a_join_rule_and_settings_are_kept(edit, server):
    flow = Flow().add("gate", "approval", title="Send?")
    editor = edit(
        flow.add("send", "http.request", after=["gate.approved", "start"], method="POST", url=server.on("/", {}))
    )
    editor.open("send")
    editor.inspector.get_by_label("only if all of them deliver").click()
    expect(editor.node("send")).not_to_contain_text("Needs attention")

    editor.click("Settings", "tab")
    editor.inspector.get_by_label("Retries").fill("4")
    editor.inspector.get_by_label("Time limit (s)").fill("30")

    send = editor.nodes()["send"]
    assert (send["join"], send["retry"]["times"], send["timeout"]) == ("all", 4, 30)


def test_a_node_dragged_onto_a_loop_goes_into_it(edit):
    editor = edit(Flow().add("loop", "for_each", items=[1]).add("say", "template", after=[], text="x"))
    editor.drag(editor.node("say"), editor.node("loop").locator(".loop-add"))

    assert editor.nodes()["say"]["parent"] == "loop"
