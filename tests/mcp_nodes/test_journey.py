import pytest
from playwright.sync_api import expect

from devtools.mcp_peers import awkward_command
from tests.harness import Flow
from tests.mcp_nodes.conftest import unique

pytestmark = pytest.mark.profile("embedded")


def test_an_admin_adds_a_server_and_fills_in_a_tools_form(api, page):
    name = unique("shop")
    page.goto("/station")
    page.get_by_role("button", name="Add a server").click()
    page.get_by_role("dialog").get_by_text("Command", exact=True).click()
    page.get_by_role("textbox", name="Name").fill(name)
    page.get_by_label("Command line").fill("no-such-server")
    page.get_by_role("button", name="Connect and save").click()
    expect(page.get_by_role("alert")).to_contain_text("No such file")
    page.get_by_label("Command line").fill(awkward_command())
    page.get_by_role("button", name="Connect and save").click()

    card = page.get_by_role("region", name=name)
    expect(card.get_by_role("checkbox", name="odd")).to_be_disabled()
    card.get_by_role("checkbox", name="order").check()
    card.get_by_role("button", name="Allow these tools").click()
    expect(card).to_contain_text("1 of 15 tools allowed")

    workflow = api.call("POST", "/workflows", Flow().add("call", "mcp.tool").output(sent="{{ call.data }}"), draft=True)
    page.goto(f"/workflows/{workflow['id']}")
    page.locator('.react-flow__node[data-id="call"]').click()
    for field, choice in (("server", name), ("tool", "order")):
        page.locator(f'[data-field="{field}"] input').first.click()
        page.get_by_role("option", name=choice).click()
    with page.expect_response(
        lambda response: "서울" in (response.request.post_data or "") and response.request.method == "PUT"
    ):
        page.locator('[data-field="arguments.ship_to.city"]').get_by_role("textbox").fill("서울")

    assert api.outputs(api.publish(workflow["id"])) == {"sent": {"ship_to": {"city": "서울"}}}
