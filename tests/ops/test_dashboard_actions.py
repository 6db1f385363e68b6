import pytest
from playwright.sync_api import expect

from tests.harness import Flow, wait_until


@pytest.fixture
def dashboard(own, open_page):
    page = open_page(own.client())
    page.goto("/admin/ops/")
    return page


def test_a_breaker_shows_up_live_and_can_be_reset_and_forced_open(own, dashboard, server):
    api = own.client()
    workflow = api.publish(Flow().add("call", "http.request", {"retry": 0}, url=server.on("/rate", 503, 503, 200)))
    row = dashboard.locator("[data-panel=breakers] > table tr").filter(has_text=f":{server.port}")

    assert [api.run(workflow)["status"] for _ in range(2)] == ["failed", "failed"]
    expect(row).to_contain_text("answered 503")
    expect(row.locator(".badge")).to_have_text("Open")
    expect(row.locator("time")).to_contain_text("in ")
    expect(dashboard.get_by_role("link", name="Open breakers 1")).to_be_visible()

    row.get_by_role("button", name="Reset").click()
    expect(row.locator(".badge")).to_have_text("Closed")
    assert api.run(workflow)["status"] == "succeeded"

    row.get_by_role("button", name="Force open").click()
    dashboard.get_by_role("dialog").get_by_role("button", name="Force open").click()
    expect(row.locator(".badge")).to_have_text("Forced open")
    assert (api.run(workflow)["status"], server.count("/rate")) == ("failed", 3)
    dashboard.get_by_text("History").click()
    expect(dashboard.locator("details .badge")).to_have_text(["Forced open", "Closed", "Open"])


@pytest.mark.full
def test_dead_letters_are_replayed_or_discarded(own, dashboard):
    api = own.client()
    workflows = {name: api.publish(Flow(name).output(ok=True)) for name in ("Wanted", "Unwanted")}
    for workflow in workflows.values():
        run = api.run(workflow)["id"]
        own.sql(f"update workflows_run set status = 'failed', dead_letter = true where id = '{run}'")
    letters = dashboard.locator("[data-panel=dead_letters]")

    letters.get_by_role("row").filter(has_text="Unwanted").get_by_role("button", name="Discard").click()
    expect(letters).not_to_contain_text("Unwanted")
    letters.get_by_role("button", name="Replay").click()

    expect(letters).to_contain_text("None.")
    replayed, _ = api.items("/runs", workflow=workflows["Wanted"])
    assert api.wait(replayed)["status"] == "succeeded"
    assert len(api.items("/runs", workflow=workflows["Unwanted"])) == 1


@pytest.mark.full
def test_a_collection_shows_its_drift_and_can_be_reindexed_and_deleted(own, dashboard, server):
    api = own.client()
    server.on("/v1/embeddings", lambda request: {"data": [{"embedding": [1, 2, 3]} for _ in request.json["input"]]})
    api.call("POST", "/connections", {"name": "Vectors", "kind": "openai", "base_url": f"{server.url}/v1"})
    collection = api.call("POST", "/collections", {"name": "규정", "connection": "Vectors", "model": "m"})
    path = f"/collections/{collection['id']}"
    api.call("POST", f"{path}/documents", {"documents": [{"name": f"rule {n}", "text": f"제{n}조"} for n in range(3)]})
    wait_until(lambda: api.call("GET", path)["documents"] == 3 and not api.call("GET", path)["busy"], "indexing")
    own.sql("delete from search_chunk where id = (select min(id) from search_chunk)")
    dashboard.reload()
    row = dashboard.locator("[data-panel=collections] tr").filter(has_text="규정")
    points, drift = row.locator(".num").nth(0), row.locator(".num").nth(1)

    expect(row).to_contain_text("3 · Cosine + BM25")
    expect(points).to_have_text("3")
    expect(drift).to_have_text("+1")
    row.get_by_role("button", name="Re-index").click()
    expect(points).to_have_text("2")
    expect(drift).to_have_text("0")
    with dashboard.expect_response("**/optimise") as optimised:
        row.get_by_role("button", name="Optimise").click()
    assert optimised.value.ok

    row.get_by_role("button", name="Delete").click()
    dashboard.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    assert api.get(path).is_success
    row.get_by_role("button", name="Delete").click()
    dashboard.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(row).to_have_count(0)
    assert api.get(path).status_code == 404
