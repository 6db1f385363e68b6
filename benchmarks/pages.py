"""Every page in Chromium, in a new installation and in a crowded one. It needs the built front end."""

import statistics

from playwright.sync_api import Page, expect

from benchmarks.api import CROWD
from benchmarks.editor import signed_in
from benchmarks.harness import Bench
from tests.accounts.crowd import crowd
from tests.accounts.world import MARK, World, worlds_of

# Each page, and words that it shows once its data is there.
PAGES = {
    "/": MARK,
    "/runs": MARK,
    "/runs/{run}": "Succeeded",
    "/approvals": MARK,
    "/workflows/{workflow}": "Output",
    "/workflows/{workflow}/form": MARK,
    "/chat": "Chat",
    "/data": MARK,
    "/connections": MARK,
    "/collections": MARK,
    "/collections/{collection}": "Ready",
    "/station": MARK,
    "/account": "API tokens",
    "/team": "bystander",
    "/audit": "owner",
    "/admin/ops/": "Database",
}
WATCH_CHANGES = """
new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => { window.drawnAt = performance.now(); })))
  .observe(document, { childList: true, subtree: true });
"""


def drawn_ms(page: Page, path: str, words: str) -> float:
    """From the address bar to the paint after the page's last change, with its scripts in the browser's cache."""
    times = []
    for _ in range(4):
        page.goto(path)
        expect(page.locator("body")).to_contain_text(words, timeout=60_000)
        page.wait_for_load_state("networkidle")
        times.append(page.evaluate("drawnAt"))
    return statistics.median(times[1:])


def bench_pages(bench: Bench) -> None:
    """The slowest come last. Each line gives the time in a new installation, then in a crowded one."""
    new_world = bench.enter_context(worlds_of(bench.xgen))
    world: World = new_world()
    world.fill("{approval} {named_file} {stored_table} {connection} {document} {mcp_server}")
    pages = {name: (world.fill(name), words) for name, words in PAGES.items()}
    with signed_in(bench) as page:
        page.add_init_script(WATCH_CHANGES)
        alone = {name: drawn_ms(page, *target) for name, target in pages.items()}
        page.goto("about:blank")  # the dashboard would go on polling
        crowd(bench.xgen, new_world, world, CROWD)
        crowded = {name: drawn_ms(page, *target) for name, target in pages.items()}
    for name in sorted(crowded, key=crowded.__getitem__):
        bench.report(name.ljust(52) + f"{alone[name]:8.0f}", crowded[name], "ms")
