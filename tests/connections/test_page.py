import pytest
from playwright.sync_api import expect

from tests.connections.conftest import unique
from tests.harness import Flow

pytestmark = pytest.mark.profile("embedded")


def test_a_connection_is_made_tested_changed_and_deleted(page, server):
    name, url = unique("ERP"), server.on("/", 401, 200)
    page.goto("/connections")
    page.get_by_role("button", name="Add a connection").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name="Web API").click()
    dialog.get_by_label("Name").fill(name)
    dialog.get_by_label("Address").fill(url)
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.locator("[data-field=api_key]")).to_contain_text("Fill in “API key or token”")
    page.errors.clear()

    dialog.get_by_label("API key or token").fill("marker-key")
    for outcome in ("answered 401", "It answered in"):
        dialog.get_by_role("button", name="Test").click()
        expect(dialog).to_contain_text(outcome)
    dialog.get_by_role("button", name="Save").click()

    card = page.get_by_role("region", name=name)
    card.get_by_role("button", name="Edit").click()
    expect(dialog.get_by_placeholder("Saved. Type to replace it.")).to_have_value("")
    dialog.get_by_label("Address").fill(server.on("/v2"))
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_be_hidden()
    card.get_by_role("button", name="Test").click()
    expect(card).to_contain_text("200 OK")
    assert server.seen("/v2")[0].headers["Authorization"] == "Bearer marker-key"

    card.get_by_role("button", name="Delete").click()
    dialog.get_by_role("button", name="Delete").click()
    expect(card).to_be_hidden()


def test_a_connection_that_a_workflow_names_is_added_without_leaving_the_editor(page, api, server):
    name = unique("Team chat")
    workflow = api.create(Flow().add("post", "chat.message", {"title": "Tell the team"}, connection=name, text="안녕"))
    page.goto(f"/workflows/{workflow}")
    page.get_by_text("Tell the team").click()
    expect(page.get_by_text("There is no connection")).to_be_visible()

    page.get_by_role("button", name="Add a connection").click()
    page.get_by_role("dialog").get_by_label("Webhook address").fill(server.on("/hook"))
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_text("There is no connection")).to_be_hidden()

    api.outputs(api.publish(workflow))
    assert server.seen()[0].json == {"text": "안녕"}
