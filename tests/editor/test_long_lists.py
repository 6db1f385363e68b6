"""A page draws the start of a long list, and finds the rest."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.profile("embedded")


def test_a_long_list_is_searched_and_shown_in_parts(api, page):
    for number in range(35):
        body = {"name": f"지점 {number:02}", "kind": "http", "base_url": "https://erp.example.com", "api_key": "key"}
        api.call("POST", "/connections", body)
    page.goto("/connections")
    names = page.get_by_text("지점 ")
    expect(names).to_have_count(30)

    page.get_by_role("searchbox").fill("점 34")
    expect(names).to_have_text(["지점 34"])
    page.get_by_role("searchbox").fill("")
    page.get_by_role("button", name="Show more").click()

    expect(names).to_have_count(35)
