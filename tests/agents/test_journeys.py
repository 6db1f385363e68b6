"""Models, agents and chat in a real browser."""

import re
import threading

import pytest
from playwright.sync_api import expect

from apps.common.ids import new_id
from tests.agents.model_server import Say
from tests.agents.test_agent import payer
from tests.agents.test_chat import chat
from tests.agents.test_prompt import three_calls

pytestmark = pytest.mark.profile("embedded")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def write(page, text):
    page.locator(".chat-composer").get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")


def open_node(page, node):
    page.locator(f'[data-node="{node}"] > .node-face').click()


def test_a_chat_streams_retries_cleanly_asks_for_approval_and_survives_a_reload(
    api, open_page, model, connection, server
):
    flow = chat(connection, "agent", tools=[payer(api, server)])
    api.publish(flow)
    cut, finish = threading.Event(), threading.Event()
    model.script(
        Say(calls=[("pay", {"to": "민아"})]),
        Say("보내는 중", ending="cut", hold=cut),
        Say("**보냈습니다** <img src=x onerror=alert(1)>", hold=finish),
    )
    page = open_page(api, locale="ko-KR")
    page.goto("/chat")
    page.get_by_role("link", name=flow["name"]).click()
    answer = page.locator(".chat-answer")

    write(page, "민아에게 보내 줘")
    expect(answer).to_contain_text('"to": "민아"')
    press(answer, "승인")
    expect(answer).to_contain_text("보내는 중")
    cut.set()
    expect(answer.locator("strong")).to_have_text("보냈습니다")
    expect(answer).not_to_contain_text("보내는 중")
    page.reload()
    expect(answer.locator("strong")).to_have_text("보냈습니다")
    finish.set()

    expect(page.get_by_role("button", name="보내기", exact=True)).to_be_visible()
    expect(answer).to_have_text("보냈습니다 <img src=x onerror=alert(1)>")
    expect(page.get_by_role("link", name="민아에게 보내 줘")).to_be_visible()
    assert server.count("/pay") == 1

    model.script(Say("끝없는 답", hold=threading.Event()))
    write(page, "길게")
    expect(answer.last).to_contain_text("끝없는 답")
    press(page, "중지")
    expect(answer.last).to_contain_text("중지했습니다.")
    press(page, "다시 시도")
    expect(answer.last).to_have_text("You said: 길게")
    expect(answer).to_have_count(2)


def test_a_blank_workflow_becomes_a_chat_and_gets_a_model_from_the_list(xgen, open_page, model, connect):
    connect(client=(author := xgen.client("editor", f"author-{new_id()}")))
    page = open_page(author)
    page.goto("/")
    page.get_by_text("Blank canvas").click()
    press(page, "Chat")
    press(page, "Make it a chat")

    write(page, "Hello")
    expect(page.locator(".chat-answer")).to_have_text("You said: Hello")

    page.locator("[data-node^=prompt] > .node-face").click()
    expect(page.get_by_role("group", name="Budget")).to_contain_text("Last run: 15")
    page.locator('[data-field="model"] input').click()
    page.get_by_role("option", name="scripted-2").click()
    press(page, "Chat")
    write(page, "Again")
    expect(page.locator(".chat-answer").last).to_have_text("You said: Again")
    assert (model.requests[-1].model, len(model.requests[-1].turns)) == ("scripted-2", 3)


def test_a_run_that_its_budget_stopped_goes_on_from_its_page(api, page, model, connection):
    stopped = api.run(three_calls(connection, token_budget=20))
    page.goto(f"/runs/{stopped['id']}")

    press(page, "Raise the budget")
    press(page, "Resume")

    page.wait_for_url(lambda url: stopped["id"] not in url)
    assert api.wait(re.search(r"/runs/(\w+)", page.url)[1])["status"] == "succeeded"
    assert len(model.requests) == 3
