import re

import pytest
from playwright.sync_api import expect

from devtools.client import Client
from tests.accounts.conftest import PASSWORD, new_name
from tests.accounts.test_first_start import printed_link
from tests.harness import Flow

pytestmark = pytest.mark.profile("embedded")


def fill_in(page, name, password, button):
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_role("button", name=button, exact=True).click()


def test_a_newcomer_makes_the_first_admin_signs_out_and_returns(install, open_page):
    xgen = install()
    page = open_page(xgen.stranger())
    page.goto("/")
    expect(page.get_by_text("open the one-time link")).to_be_visible()

    page.goto(printed_link(xgen))
    fill_in(page, "mina", "short", "Create account")
    expect(page.get_by_text("too short")).to_be_visible()
    fill_in(page, "mina", PASSWORD, "Create account")
    page.get_by_role("button", name="mina").click()
    page.get_by_role("menuitem", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    page.goto("/audit")
    fill_in(page, "mina", "wrong", "Sign in")
    expect(page.get_by_text("user name or password is wrong")).to_be_visible()
    fill_in(page, "mina", PASSWORD, "Sign in")
    expect(page.get_by_text("User: failed to sign in")).to_be_visible()


def test_the_api_reference_works_under_the_content_policy(page):
    page.goto("/api/v1/docs")

    expect(page.get_by_text("/api/v1/auth/login").first).to_be_visible()


def test_an_invited_runner_gets_a_shared_workflow_and_a_token(xgen, api, page, open_page):
    name, workflow = new_name(), api.publish(Flow().output(answer=42))
    page.goto("/team")
    page.get_by_role("button", name="Invite").click()
    page.get_by_role("radio", name="Runner").check()
    page.get_by_role("button", name="Make the link").click()

    guest = open_page(xgen.stranger())
    guest.goto(page.get_by_role("textbox", name="Invitation link").input_value())
    fill_in(guest, name, PASSWORD, "Create account")
    guest.get_by_role("button", name=name).click()
    guest.get_by_role("menuitem", name="Account and tokens").click()
    guest.get_by_label("Token name").fill("script")
    guest.get_by_role("button", name="Create token").click()
    script = Client(xgen.url, guest.get_by_role("textbox", name="Your new token").input_value())
    assert script.post(f"/workflows/{workflow}/runs", json={"inputs": {}}).status_code == 404

    page.goto(f"/workflows/{workflow}")
    page.get_by_role("button", name="Share").click()
    page.get_by_placeholder("A name, or everyone").fill(name)
    page.get_by_role("option", name=name).click()
    expect(page.get_by_label(re.compile(f"Access of {name}"))).to_have_value("use")
    assert script.outputs(workflow) == {"answer": 42}
