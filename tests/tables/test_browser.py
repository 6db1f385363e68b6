"""The grid, the read preview, the chart and the Data page, as a person uses them."""

import pytest
from playwright.sync_api import expect

from tests.harness import Flow

pytestmark = pytest.mark.profile("embedded")


def as_upload(name, content):
    return {"name": name, "mimeType": "text/csv", "buffer": content}


def test_a_stored_table_is_imported_paged_sorted_filtered_and_downloaded(analyst, open_page):
    page = open_page(analyst)
    page.goto("/data")
    rows = "".join(f"지점 {n},{n}2345678901234567.89\n" for n in range(1, 121))
    content = f"지점,잔액\n{rows}\n※ 가결산\n"
    section = page.get_by_role("region", name="Stored tables")
    section.locator("input[type=file]").set_input_files(as_upload("잔액.csv", content.encode("cp949")))
    expect(page.get_by_role("dialog")).to_contain_text("Left out under the table: “※ 가결산”")
    page.keyboard.press("Escape")
    section.get_by_role("button", name="120 rows").click()
    first = page.locator(".grid-cells tbody tr").first

    expect(first).to_contain_text("12,345,678,901,234,567.89")
    page.get_by_role("button", name="Next page").click()
    expect(first).to_contain_text("지점 51")
    for _ in range(2):
        page.get_by_role("button", name="잔액", exact=True).click()
    expect(first).to_contain_text("지점 120")

    page.get_by_role("button", name="Details and filter of 지점").click()
    expect(page.get_by_text("지점 99", exact=True).last).to_be_visible()
    page.get_by_label("Value", exact=True).fill("지점 7")
    page.get_by_role("button", name="Filter", exact=True).click()
    expect(page.get_by_text("11 / 120 rows")).to_be_visible()
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="CSV").click()
    assert download.value.path().read_text("utf-8-sig").splitlines()[1] == "지점 79,792345678901234567.89"


def test_a_file_is_previewed_corrected_and_charted(analyst, open_page):
    flow = Flow().add("sheet", "table.read").add("chart", "table.chart", title="분기 실적")
    page = open_page(analyst)
    page.goto(f"/workflows/{analyst.call('POST', '/workflows', flow, draft=True)['id']}")
    page.locator('[data-node="sheet"] > .node-face').click()
    content = "분기 보고서\n\n점포,실적\n101,3\n102,5\n합계,8\n".encode("cp949")

    page.locator('[data-field="file"] input[type=file]').set_input_files(as_upload("실적.csv", content))

    preview = page.get_by_role("region", name="How the file was read")
    expect(preview.get_by_label("Encoding")).to_contain_text("Automatic: cp949")
    expect(preview).to_contain_text("Left out the total row")
    preview.get_by_label("점포").select_option("text")
    expect(page.get_by_role("button", name="Details and filter of 점포")).to_contain_text("Text")

    page.locator('[data-node="chart"] > .node-face').click()
    page.get_by_role("region", name="Inspector", exact=True).get_by_role("button", name="Run this node").click()
    expect(page.get_by_role("img", name="분기 실적")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as image").click()
    assert download.value.suggested_filename == "분기 실적.png"
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
