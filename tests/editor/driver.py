"""The editor, as a person uses it."""

import re

from playwright.sync_api import expect

from tests.harness import wait_until

AT_REST = """async () => {
  const margins = () => {
    const canvas = document.querySelector(".canvas").getBoundingClientRect();
    const nodes = [...document.querySelectorAll(".react-flow__node")].map((node) => node.getBoundingClientRect());
    const least = (side, sign) => Math.min(...nodes.map((box) => sign * (box[side] - canvas[side])));
    return [least("left", 1), least("right", -1), least("top", 1), least("bottom", -1)];
  };
  const [left, right, top, bottom] = margins();
  for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
  const isCentred = Math.abs(left - right) < 3 && Math.abs(top - bottom) < 3;
  return isCentred && left > 0 && top > 0 && String(margins()) === String([left, right, top, bottom]);
}"""


class Editor:
    def __init__(self, page, client=None):
        self.page, self.client = page, client
        self.inspector = page.get_by_role("region", name=re.compile("^(Inspector|속성)$"))
        self.data = page.get_by_role("region", name=re.compile("^(Data|데이터)$"))
        self.output = self.data.get_by_role("group", name=re.compile("^(Output|출력)$"))
        self.dialog = page.get_by_role("dialog")
        expect(page.locator("[data-node]").first).to_be_visible()
        self.id = re.search(r"/workflows/(\w+)", page.url)[1]

    def node(self, node_id):
        return self.page.locator(f'[data-node="{node_id}"]')

    def open(self, node_id):
        self.node(node_id).locator("> .node-face").click()
        expect(self.page.locator(".inspector-form")).to_be_attached()

    def port(self, node_id, port):
        return self.node(node_id).locator(f'[data-handleid="{port}"]')

    def field(self, path):
        return self.inspector.locator(f'[data-field="{path}"]')

    def click(self, name, role="button", within=None):
        (within or self.page).get_by_role(role, name=name, exact=True).click()

    def choose(self, box, option):
        box.click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def pick(self, path, option):
        self.choose(self.field(path).get_by_role("combobox").first, option)

    def select(self, label, option):
        self.choose(self.page.get_by_role("combobox", name=label, exact=True), option)

    def insert(self, path, expression):
        """Click a field, then a value in the Input panel."""
        self.field(path).get_by_role("textbox").last.click()
        self.data.get_by_title(expression, exact=True).click()

    def fill_dialog(self, **values):
        for name, value in values.items():
            self.dialog.locator(f'[data-field="{name}"] input').first.fill(str(value))

    def upload(self, button, path):
        with self.page.expect_file_chooser() as chooser:
            self.click(button)
        chooser.value.set_files(path)

    def drop(self, path):
        """Drop a file in the middle of the canvas."""
        make = """([name, bytes]) => {
          const carried = new DataTransfer();
          carried.items.add(new File([Uint8Array.from(bytes)], name));
          return carried;
        }"""
        carried = self.page.evaluate_handle(make, [path.name, list(path.read_bytes())])
        x, y = middle(pane := self.page.locator(".react-flow__pane"))
        pane.dispatch_event("drop", {"dataTransfer": carried, "clientX": x, "clientY": y})

    def search(self, words):
        """Take the first match in the node search that is open."""
        self.dialog.get_by_role("combobox").fill(words)
        self.page.keyboard.press("Enter")
        expect(self.dialog).to_have_count(0)

    def add_after(self, node_id, words):
        self.node(node_id).locator("> .port-add").first.click()
        self.search(words)

    def write(self, path, text):
        self.field(path).get_by_role("textbox").first.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def grab(self, source, to):
        """Press on something and carry it to a locator or a point, without letting go."""
        source.hover()
        self.page.mouse.down()
        self.page.mouse.move(*(to if isinstance(to, tuple) else middle(to)), steps=6)

    def drag(self, source, to):
        self.grab(source, to)
        self.page.mouse.up()

    def tidy(self):
        """Tidy up, and wait for the view to come to rest on the whole graph."""
        self.page.get_by_role("button", name=re.compile("^(Tidy up|자동 정렬)$")).click()
        wait_until(lambda: self.page.evaluate(AT_REST))

    def run(self, button="Run", role="button"):
        """Start a run, and wait for the editor to show that it has ended."""
        with self.page.expect_response("**/draft/runs") as answer:
            self.click(button, role)
        run = self.client.wait(answer.value.json())
        expect(self.page.get_by_role("button", name="Run", exact=True)).to_be_enabled()
        return run

    def expect_status(self, node_id, status):
        expect(self.node(node_id)).to_have_attribute("data-status", status)

    def expect_save_state(self, state):
        expect(self.page.locator("[data-save-state]")).to_have_attribute("data-save-state", state)

    def saved(self):
        """The draft that the server holds, once it has all the edits."""
        self.expect_save_state("saved")
        return self.client.call("GET", f"/workflows/{self.id}/export")

    def nodes(self):
        return {node["id"]: node for node in self.saved()["nodes"]}

    def wires(self):
        return {(edge["from"], edge["to"]) for edge in self.saved()["edges"]}


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
