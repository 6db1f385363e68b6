import pytest
from playwright.sync_api import expect

from tests.harness import wait_until
from tests.schedules.conftest import chat, greeting, messages

pytestmark = pytest.mark.profile("embedded")


@pytest.fixture
def workflow(api, page):
    made = api.publish(greeting())
    page.goto(f"/workflows/{made}")
    yield made
    page.close()
    api.call("DELETE", f"/workflows/{made}")


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def test_an_analyst_schedules_a_workflow_for_monday_mornings(page, api, workflow):
    listed = f"/workflows/{workflow}/schedules"
    page.get_by_role("button", name="Schedules and webhooks").click()
    page.get_by_role("button", name="Add schedule").click()
    dialog = page.get_by_role("dialog")
    choose(page, "Repeat", "Cron expression")
    dialog.get_by_label("Expression").fill("0 0 30 2 *")
    expect(dialog.get_by_role("alert")).to_contain_text("exist in the chosen months")

    choose(page, "Repeat", "Every week")
    dialog.get_by_label("Time", exact=True).fill("08:30")
    dialog.get_by_label("who").fill("서울")
    expect(dialog.get_by_role("status")).to_contain_text("Every Monday at 08:30")
    expect(dialog.get_by_text("08:30 · UTC+09:00")).to_have_count(5)
    dialog.get_by_role("button", name="Save schedule").click()

    card = page.get_by_role("article", name="Every Monday at 08:30")
    expect(card).to_contain_text("Next: Mon")
    assert [(made["cron"], made["inputs"]) for made in api.items(listed)] == [("30 8 * * MON", {"who": "서울"})]

    card.get_by_role("button", name="Actions").click()
    page.get_by_role("menuitem", name="Run now").click()
    [run] = wait_until(lambda: api.items("/runs", workflow=workflow), "a run")
    assert api.wait(run)["outputs"] == {"text": "Hello 서울"}
    card.get_by_role("switch").press("Space")
    expect(card).not_to_contain_text("Next:")
    assert not api.items(listed)[0]["enabled"]

    page.get_by_role("button", name="History").click()
    expect(page.get_by_text("Runs are kept for 90 days")).to_be_visible()


def test_the_address_and_secret_on_screen_start_a_run(page, xgen, workflow):
    page.get_by_role("button", name="Schedules and webhooks").click()
    page.get_by_role("button", name="Add webhook").click()
    choose(page, "Answer", "With the outputs, waiting up to 30 s")
    page.get_by_role("button", name="Save webhook").click()
    secret = page.get_by_role("textbox", name="Secret").input_value()
    address = page.get_by_label("Address").input_value()

    answer = xgen.stranger().post(address, headers={"X-Webhook-Secret": secret}, json={"who": "shop"})

    assert answer.json()["outputs"] == {"text": "Hello shop"}


def test_a_failure_alert_is_set_and_tried_in_the_settings(page, api, server, workflow):
    connection = chat(api, server)
    page.get_by_role("button", name="Workflow settings").click()
    choose(page, "Notify through", connection)
    page.get_by_role("button", name="Send a test message").click()

    expect(page.get_by_text("The test message was sent.")).to_be_visible()
    assert "Greeting" in messages(server)[0]

    def saved():
        return api.call("GET", f"/workflows/{workflow}")["document"]["settings"]["on_failure"]

    assert wait_until(saved, "the draft to be saved")["connection"] == connection
