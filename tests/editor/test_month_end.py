"""A month-end reconciliation with sign-off, built by clicking."""

import json

import pytest
from playwright.sync_api import expect

from devtools.databases import ROOT
from tests.editor.driver import Editor
from tests.harness import wait_until
from tests.tables.conftest import database  # noqa: F401

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]
THIS_MONTH = "select invoice, amount from ledger where booked >= {{ start_of_month(today()) }}::date"


def connect(editor, **fields):
    editor.click("Add a connection")
    editor.fill_dialog(**fields)
    editor.click("Save", within=editor.dialog)
    expect(editor.dialog).to_have_count(0)


def branch_from_start(editor, words):
    editor.tidy()
    editor.port("start", "out").click()
    editor.search(words)


def wire(editor, source, port, target):
    editor.tidy()
    editor.drag(editor.port(source, port), editor.node(target))


def compare(editor, ledger, finance_url):
    editor.add_after("start", "database")
    connect(editor, **{name: value for name, value in ledger.items() if name != "kind"})
    editor.write("query", THIS_MONTH)
    branch_from_start(editor, "named file")
    editor.upload("Upload", ROOT / "templates/samples/subsidiary_statement.csv")
    expect(editor.node("named1")).to_contain_text("subsidiary_statement")
    editor.add_after("named1", "csv")
    branch_from_start(editor, "http")
    connect(editor, name="finance", base_url=finance_url, api_key="finance-key")
    editor.write("url", "/rates/EUR")
    assert editor.run()["status"] == "succeeded"

    editor.tidy()
    editor.add_after("query1", "compare")
    wire(editor, "read1", "out", "compare1")
    editor.click("Add to Compare")
    for path, left, right in (("on.0", "invoice", "Rechnung"), ("compare.0", "amount", "Betrag")):
        editor.pick(f"{path}.left", left)
        editor.pick(f"{path}.right", right)
    editor.add_after("compare1", "formula")
    wire(editor, "request1", "out", "formula1")
    editor.write("name", "krw")
    editor.write("formula", "[amount_difference] * {{ request1.body.KRW }}")
    editor.add_after("formula1", "write")


def ask(editor, title, approver):
    editor.write("title", title)
    editor.write("details", "{{ formula1.table }}")
    editor.pick("approvers", approver)
    editor.page.keyboard.press("Escape")


def post(editor, after, path, sent_as):
    editor.add_after(after, "http")
    editor.pick("connection", "finance")
    editor.pick("method", "POST")
    editor.write("url", path)
    editor.pick("body_type", sent_as)


def sign_off(editor):
    editor.add_after("write1", "if")
    editor.select("Value to check", "compare1.differences")
    editor.select("Comparison", "is more than")
    editor.inspector.get_by_role("textbox", name="Compare with").fill("0")
    editor.add_after("if1", "approval")
    ask(editor, "{{ compare1.differences }} invoices do not agree", "manager")
    editor.field("timeout_hours").locator("input").fill("0.0003")
    editor.click("Add a node after Approval: Timed out")
    editor.search("approval")
    ask(editor, "Overdue", "director")

    post(editor, "approval2", "/reconciliations", "Fields, as JSON")
    editor.click("Add to Fields")
    editor.inspector.get_by_role("textbox", name="Value 1").fill("{{ compare1.differences }}")
    post(editor, "request2", "/archive", "One file")
    editor.click("Use data from an earlier node", within=editor.field("file"))
    editor.write("file", "{{ write1.file }}")
    wire(editor, "approval1", "approved", "request2")
    wire(editor, "if1", "false", "request2")


def schedule(editor):
    editor.click("Workflow settings")
    editor.field("retention_days").locator("input").fill("3650")
    editor.click("Publish")
    editor.click("Publish", within=editor.dialog)
    editor.click("Done")
    editor.click("Schedules and webhooks")
    editor.click("Add schedule")
    editor.select("Repeat", "Every month")
    editor.select("Day", "Last day")
    editor.dialog.get_by_label("Time", exact=True).fill("18:00")
    editor.dialog.get_by_role("combobox", name="Time zone").fill("Berlin")
    editor.click("Europe/Berlin", "option")
    editor.click("Save schedule")
    expect(editor.inspector).to_contain_text("On the last day of the month at 18:00")


def run_now(editor):
    editor.click("Actions")
    with editor.page.expect_response("**/schedules/*/run") as started:
        editor.click("Run now", "menuitem")
    return started.value.json()


def test_differences_are_escalated_approved_once_and_shown_to_an_auditor(install, open_page, server, database):  # noqa: F811
    database.sql("create table ledger (invoice text, amount numeric, booked date default current_date + 2)")
    database.sql("insert into ledger values ('00101', 1250), ('00102', 310.1), ('00103', 18400.56), ('00104', 20)")
    finance_url = server.on("/rates/EUR", {"KRW": 1510.25}).removesuffix("/rates/EUR")
    for path in ("/reconciliations", "/archive"):
        server.on(path, {})
    xgen = install()
    api, director = xgen.client(), xgen.client("runner", "director")
    xgen.client("runner", "manager")
    page = open_page(api)
    page.goto("/")
    page.get_by_role("button", name="Blank canvas").click()
    editor, address = Editor(page, api), page.url
    compare(editor, database.connection, finance_url)
    sign_off(editor)
    schedule(editor)

    run = run_now(editor)
    wait_until(lambda: director.items("/approvals"))
    page.goto("about:blank")
    xgen.restart()
    tabs = [open_page(director), open_page(director)]
    for tab in tabs:
        tab.goto("/approvals")
        expect(tab.get_by_role("article")).to_contain_text("15.1025")
        expect(tab.get_by_role("article").get_by_role("link", name="Untitled workflow")).to_have_count(0)
        tab.get_by_label("Comment (optional)").fill("Checked")
    for tab in tabs:
        tab.get_by_role("button", name="Approve").click()
        expect(tab.get_by_text("Nothing waits for a decision")).to_be_visible()
    assert api.wait(run)["status"] == "succeeded"
    assert (server.count("/reconciliations"), server.count("/archive")) == (1, 1)

    database.sql("delete from ledger where invoice > '00102'")
    database.sql("insert into ledger values ('00103', 18400.55), ('00105', 75.9)")
    page.goto(address)
    editor.click("Schedules and webhooks")
    assert api.wait(run_now(editor))["status"] == "succeeded"
    posted = [json.loads(request.body) for request in server.seen("/reconciliations")]
    assert (posted, server.count("/archive")) == ([{"differences": 3}, {"differences": 0}], 2)

    editor.open("approval1")
    editor.field("timeout_hours").locator("input").fill("48")
    editor.saved()
    editor.click("History")
    expect(editor.inspector).to_contain_text("keeps its runs for 3650 days")
    editor.inspector.locator(f'a[href="/runs/{run["id"]}"]').click()
    expect(page.get_by_role("banner")).to_contain_text("v1 · Schedule")
    expect(page.get_by_role("article", name="Overdue")).to_contain_text("Approved by director · “Checked”")
    expect(page.get_by_role("article", name="3 invoices")).to_contain_text("Not decided in time by manager")
    editor.node("query1").click()
    expect(editor.data).to_contain_text("18,400.56")  # as the ledger was then
    editor.click("Changes since", "link")
    expect(editor.dialog.locator(".difference")).to_have_text(["− 0.0003", "+ 48"])
