import pytest
from playwright.sync_api import expect

from apps.common.ids import new_id
from tests.harness import ROOT
from tests.search import files

SAMPLES = ROOT / "templates" / "samples"


@pytest.mark.profile("embedded")
def test_from_an_empty_page_to_a_measured_collection(xgen, page):
    page.goto(f"{xgen.url}/collections")
    page.get_by_role("button", name="New collection").click()
    page.get_by_label("Name").fill(f"규정 {new_id()[-6:]}")
    page.get_by_role("button", name="Create").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add documents").click()
    given = {"rules.txt": (SAMPLES / "work_rules_ko.txt").read_bytes(), "scan.pdf": files.pdf(None)}
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": content} for name, content in given.items()])

    expect(page.get_by_role("row", name="rules.txt")).to_contain_text("Ready", timeout=180_000)
    expect(page.get_by_role("row", name="scan.pdf")).to_contain_text("is a scan")
    page.get_by_role("button", name="rules.txt", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("제3장 휴가 › 제7조(병가)")
    page.keyboard.press("Escape")

    page.get_by_role("tab", name="Try a search").click()
    page.get_by_label("Query").fill("재택근무")
    page.get_by_role("button", name="Search", exact=True).click()
    for ranking in ("Keyword", "Meaning", "Both, fused"):
        best = page.get_by_role("region", name=ranking).get_by_role("article").first
        expect(best).to_contain_text("제4조(재택근무)")
    best.get_by_label("Save as the right answer").click()

    page.get_by_role("tab", name="Evaluation").click()
    expect(page.get_by_label("Question 1", exact=True)).to_have_value("재택근무")
    page.get_by_role("button", name="Add a question").click()
    page.get_by_label("Question 2", exact=True).fill("sick leave")
    page.get_by_label("Phrase of the answer 2").fill("진단서")
    page.get_by_role("button", name="Save and evaluate").click()
    expect(page.get_by_role("row", name="Found in the top 10")).to_have_text("Found in the top 100.5001.0001.000")
