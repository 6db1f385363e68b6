"""The editor in Chromium. It needs the built front end."""

import gzip
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, Response, expect, sync_playwright

from benchmarks.harness import Bench, Flow, percentile
from devtools.chromium import FLAGS, find_chromium

NODES = 300
MOVES = 40

# React reports each commit to its developer tools. This stands in for them, and notes the canvas nodes within which
# a component was drawn again: such a fiber is new to the tree and carries the flag `PerformedWork`.
WATCH_RENDERS = """
window.rendered = new Set();
window.__REACT_DEVTOOLS_GLOBAL_HOOK__ = {
  supportsFiber: true, inject: () => 1, onCommitFiberUnmount() {},
  onCommitFiberRoot(_, root) {
    const visit = (fiber, node) => {
      const props = fiber.memoizedProps;
      node = (props?.nodesDraggable !== undefined && props.noDragClassName && props.rfId && props.id) || node;
      if (node && fiber.flags & 1) rendered.add(node);
      if (fiber.child !== fiber.alternate?.child) for (let c = fiber.child; c; c = c.sibling) visit(c, node);
    };
    if (window.watching) visit(root.current);
  },
};
"""
WATCH_FRAMES = """() => {
  window.watching = true;
  window.frameTimes = [];
  let last = performance.now();
  const tick = (now) => { frameTimes.push(now - last); last = now; requestAnimationFrame(tick); };
  requestAnimationFrame(tick);
}"""


def large_flow() -> Flow:
    """Twenty chains side by side. One node waits, so that a run stays live."""
    flow = Flow("Large").add("pause", "wait", seconds=0.25)
    for index in range(NODES - 2):
        earlier = f"n{index - 20}" if index >= 20 else "start"
        if index % 20 == 0:
            flow.add(f"n{index}", "wait", after=earlier if index else "pause", seconds=3 if index < 280 else 600)
        else:
            flow.add(f"n{index}", "template", after=earlier, text=f"Step {index}")
    return flow


@contextmanager
def signed_in(bench: Bench) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=FLAGS)
        context = browser.new_context(base_url=bench.api.url, viewport={"width": 1280, "height": 720})
        context.add_cookies([{"name": "sessionid", "value": bench.api.session_key, "url": bench.api.url}])
        yield context.new_page()
        browser.close()


def open_editor(page: Page, workflow: str, nodes: int) -> int:
    page.goto(f"/workflows/{workflow}", wait_until="commit")
    drawn = f"() => document.querySelectorAll('.wire').length === {nodes - 1}"
    page.wait_for_function(drawn)
    return page.evaluate(
        "() => new Promise(requestAnimationFrame).then(() => document.querySelectorAll('.node').length)"
    )


def cpu_clock(page: Page) -> Callable[[], float]:
    """Milliseconds of CPU that the page's main thread has used from now on, which other load hardly changes."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def now() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime") * 1000

    began = now()
    return lambda: now() - began


def bench_first_load(bench: Bench) -> None:
    workflow = bench.api.create(Flow().add("say", "template", text="Hello"))
    with signed_in(bench) as page:
        responses: list[Response] = []
        page.on("response", lambda response: responses.append(response))
        page.route("**/*", lambda route: route.continue_())  # turns the cache off
        for name, path, sign in (("home page", "/", ".tile"), ("editor", f"/workflows/{workflow}", ".node")):
            responses.clear()
            page.goto(path, wait_until="networkidle")
            expect(page.locator(sign).first).to_be_visible(timeout=30_000)
            size = sum(len(gzip.compress(response.body())) for response in responses)
            bench.report(f"first load of the {name}, gzipped, with fonts and data", size / 1000, "kB", at_most=500)


def bench_open(bench: Bench) -> None:
    workflow = bench.api.create(large_flow())
    with signed_in(bench) as page:
        bench.time(
            f"open {NODES} nodes, from the address bar to drawn",
            lambda: open_editor(page, workflow, NODES),
            check=lambda count: count == NODES,
            repeat=3,
            at_most_ms=2000,
        )
        busy = cpu_clock(page)
        open_editor(page, workflow, NODES)
        bench.report("of which the page's own CPU time", busy(), "ms")


def bench_drag(bench: Bench) -> None:
    workflow = bench.api.create(large_flow())
    with signed_in(bench) as page:
        page.add_init_script(WATCH_RENDERS)
        open_editor(page, workflow, NODES)
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator('[data-node="n1"]')).to_have_attribute("data-status", "succeeded", timeout=30_000)
        expect(page.locator(".node[data-status=succeeded]").nth(NODES - 20)).to_be_attached(timeout=30_000)
        box = page.locator('[data-node="n150"]').bounding_box()
        assert box
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 5, y + 5, steps=2)
        page.evaluate(WATCH_FRAMES)
        busy = cpu_clock(page)
        for move in range(MOVES):
            page.mouse.move(x + 6 + move, y + 5)
            time.sleep(0.01)
        per_move = busy() / MOVES
        rendered, frames = page.evaluate("() => [[...rendered], frameTimes]")
        expect(page.get_by_role("button", name="Stop", exact=True)).to_be_visible()
        page.mouse.up()

        waits = {"pause", *(f"n{index}" for index in range(0, NODES, 20))}
        assert "n150" in rendered, "the watcher must see the node that moved"
        bench.report(
            "nodes drawn again that neither moved nor changed status", len(set(rendered) - waits - {"n150"}), at_most=0
        )
        bench.report("CPU time of the page for each move", per_move, "ms")
        bench.report("frame while dragging during a live run, median", percentile(frames, 0.5), "ms")
        bench.report("frame while dragging during a live run, p95", percentile(frames, 0.95), "ms")
