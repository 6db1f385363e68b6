"""A morning market watch, built on an empty canvas by clicking."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import psutil
import pytest
from playwright.sync_api import expect

from devtools.databases import ROOT
from devtools.mcp_peers import playwright_command
from tests.connections.market import Market
from tests.editor.driver import Editor
from tests.harness import wait_until

pytestmark = [pytest.mark.full, pytest.mark.profile("embedded")]


class Builder(Editor):
    def overview(self):
        self.page.keyboard.press("Escape")
        self.click("Tidy up")
        self.click("Fit to view")
        self.page.wait_for_timeout(500)  # the view glides

    def add(self, after, words, title=None):
        self.overview()
        self.open(after)
        self.page.keyboard.press("n")
        self.search(words)
        if title:
            self.inspector.get_by_label("Node title").fill(title)

    def add_inside(self, loop, words):
        self.node(loop).locator(".loop-add").click()
        self.search(words)

    def wire(self, source, target, port="out"):
        self.overview()
        self.drag(self.port(source, port), self.node(target))

    def pick(self, field, *options):
        for option in options:
            self.choose(self.field(field).locator("input:visible").first, option)
            self.field(field).locator("input:visible").first.blur()

    def insert(self, field, name):
        self.field(field).get_by_role("button", name="Insert data").last.click()
        self.dialog.get_by_role("button", name=re.compile(rf"^{name}\b")).first.click()

    def upload(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.field("file").get_by_role("button", name="File", exact=True).click()
        chooser.value.set_files(path)
        expect(self.field("file")).to_contain_text(path.name)

    def connect(self, **fields):
        self.click("Add a connection")
        for name, value in fields.items():
            box = self.dialog.locator(f'[data-field="{name}"] input').first
            self.choose(box, value) if box.get_attribute("role") == "combobox" else box.fill(str(value))
        self.click("Save", within=self.dialog)
        expect(self.dialog).to_have_count(0)

    def try_it(self):
        assert self.run("Run this node")["error"] is None


def add_browser(page):
    page.goto("/station")
    page.get_by_role("button", name="Add a server").click()
    page.get_by_role("textbox", name="Name").fill("browser")
    page.get_by_label("Command line").fill(playwright_command())
    page.get_by_role("button", name="Connect and save").click()
    expect(page.get_by_role("region", name="browser")).to_contain_text("tools allowed")


def add_calendar(editor, holidays):
    editor.add("start", "read table")
    editor.upload(holidays)
    editor.try_it()
    editor.add("read1", "holiday")
    editor.pick("column", "날짜")
    editor.inspector.get_by_label("Saturday and Sunday").uncheck(force=True)
    editor.add("working_day1", "read table", "Companies")
    editor.upload(ROOT / "templates/samples/watched_companies.csv")
    editor.try_it()


def add_loop(editor, loop, title, name, column, **connection):
    editor.add("read2", "for each", title)
    editor.pick("on_item_error", "Go on with the rest")
    editor.add_inside(loop, "http")
    editor.connect(**connection)
    editor.click("Add to Query parameters")
    boxes = editor.field("query").get_by_role("textbox")
    boxes.first.fill(name)
    editor.data.get_by_role("button", name=column).first.drag_to(boxes.last)


def collect_items(editor, loop):
    editor.try_it()
    editor.overview()
    editor.open(loop)
    editor.insert("collect", "items")


def add_sources(editor, market):
    filings, feeds = [connection["base_url"] for connection in market.connections[:2]]
    add_loop(editor, "for_each1", "Filings", "code", "코드", base_url=filings, api_key="filings-key")
    editor.pick("paging", "By page number")
    collect_items(editor, "for_each1")

    add_loop(editor, "for_each2", "News", "q", "회사", base_url=feeds, auth="None")
    editor.add("request2", "feed")
    collect_items(editor, "for_each2")

    editor.add("read2", "http", "Notices")
    editor.write("url", market.notice_api)
    editor.pick("paging", "By page number")
    editor.write("page_parameter", "pageNo")
    editor.run("Run this node")
    expect(editor.field("items_path")).to_contain_text("response.body.items.item")
    editor.write("items_path", "response.body.items.item")

    editor.add("read2", "browser", "Competitor")
    editor.pick("server", "browser")
    editor.pick("tool", "browser_navigate")
    editor.write("arguments.url", market.page)

    editor.add("for_each1", "gather")
    editor.write("columns.0.fields.0", "subject")
    for source, port in [("for_each2", "out"), ("request3", "out"), ("tool1", "out"), ("tool1", "error")]:
        editor.wire(source, "gather1", port)
    editor.open("gather1")
    editor.try_it()


def add_digest(editor, market):
    editor.add("gather1", "only new")
    editor.field("name").locator("input:visible").fill("Seen")
    editor.pick("keys", "link")
    editor.try_it()

    editor.add("only_new1", "per row")
    editor.write("instructions", "Summarise it in one sentence, and rate its importance from 1 to 5.")
    for number, name in enumerate(["summary", "importance"]):
        if not editor.field(f"fields.{number}.name").count():
            editor.click("Add to New columns")
        editor.write(f"fields.{number}.name", name)
    editor.pick("fields.1.type", "Whole number")
    editor.try_it()

    editor.add("per_row1", "sort")
    if not editor.field("by.0.column").count():
        editor.click("Add to Sort by")
    editor.pick("by.0.column", "importance")
    editor.field("by.0.descending").get_by_role("switch").check(force=True)
    editor.try_it()
    editor.add("sort1", "digest")
    editor.pick("columns", "title", "summary", "link")
    editor.try_it()


def add_delivery(editor, market):
    editor.add("to_text1", "if")
    for number, value in enumerate(["to_text1.text", "gather1.gaps"]):
        if number:
            editor.field("condition").get_by_role("button", name=re.compile("^Add")).click()
        editor.choose(editor.inspector.get_by_role("combobox", name="Value to check").nth(number), value)
        editor.choose(editor.inspector.get_by_role("combobox", name="Comparison").nth(number), "is not empty")
    editor.field("condition").get_by_text("One is enough").click()

    editor.add("if1", "slack")
    editor.connect(url=f"{market.web.url}/hook")
    editor.write("text", "{{ gather1.gaps }}\n{{ to_text1.short }}")
    editor.add("message1", "send email")
    editor.connect(host="127.0.0.1", port=market.mail.port, security="Not encrypted", sender="watch@example.com")
    editor.write("to", "team@example.com")
    editor.write("subject", "Market watch")
    editor.write("text", "{{ gather1.gaps }}\n{{ to_text1.text }}")

    editor.add("send1", "save to stored")
    editor.field("name").locator("input:visible").fill("Seen")
    editor.inspector.get_by_role("button", name="More options").click()
    expect(editor.field("table")).to_contain_text("sort1.table")


def schedule(editor):
    editor.click("Publish")
    editor.click("Publish", within=editor.dialog)
    editor.click("Done", within=editor.dialog)
    editor.click("Schedules and webhooks")
    editor.click("Add schedule")
    editor.choose(editor.dialog.get_by_role("combobox", name="Repeat"), "Every weekday")
    editor.dialog.get_by_label("Time", exact=True).fill("07:30")
    editor.click("Save schedule")
    expect(editor.dialog).to_have_count(0)
    return editor.page.get_by_role("article", name=re.compile("07:30"))


def test_an_analyst_builds_a_watch_that_reports_only_what_is_new(install, open_page, tmp_path):
    with Market() as market:
        xgen = install(env={"XGEN_EGRESS_ALLOW": f"127.0.0.1:{market.web.port}"})
        api = xgen.client()
        api.call("POST", "/connections", market.connections[-1])
        page = open_page(api, viewport={"width": 1920, "height": 1200}, timezone_id="Asia/Seoul")
        add_browser(page)
        yesterday = datetime.now(ZoneInfo("Asia/Seoul")).date() - timedelta(days=1)
        (holidays := tmp_path / "휴일.csv").write_text(f"날짜,이름\n{yesterday},창립 기념일\n", "cp949")

        page.goto("/")
        page.get_by_role("button", name="Blank canvas").click()
        editor = Builder(page, api)
        add_calendar(editor, holidays)
        for add in (add_sources, add_digest, add_delivery):
            add(editor, market)
        card = schedule(editor)
        [saved] = api.items(f"/workflows/{editor.id}/schedules")
        assert (saved["cron"], saved["timezone"]) == ("30 7 * * MON-FRI", "Asia/Seoul")

        def morning():
            before = api.items("/runs", trigger="schedule")
            card.get_by_role("button", name="Actions").click()
            editor.click("Run now", "menuitem")
            wait_until(lambda: len(api.items("/runs", trigger="schedule")) > len(before), "the run")
            assert api.wait(api.items("/runs", trigger="schedule")[0])["error"] is None

        morning()
        [digest] = market.posts
        assert digest.startswith("1. 합병 결정\n합병 결정 요약\nhttps://filings.example.com/2")
        assert "10. " in digest and "관세 인하" in digest and f"공지: 가격 인상 요약\n{market.page}2" in digest
        assert "10. " in market.mail.messages[0].get_content()

        morning()
        assert (len(market.posts), len(market.mail.messages)) == (1, 1)

        market.filing_api.on("/list", 503)
        market.news["누리화학"] = ["공장 증설"]
        morning()
        assert market.posts[1].startswith("⚠ Filings: 가람전자, 가람화학") and "1. 공장 증설" in market.posts[1]

        page.goto("/admin/ops/")
        breaker = page.get_by_role("row").filter(has=page.get_by_role("button", name="Reset"))
        expect(breaker).to_contain_text(f"127.0.0.1:{market.filing_api.port} answered 503")
        children = psutil.Process(xgen.worker.pid).children
        wait_until(lambda: not children(recursive=True), "the browser to end")
