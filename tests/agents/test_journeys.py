"""Models, agents and chat in a real browser."""

import csv
import json
import re
import threading
from collections import Counter

import pytest
from playwright.sync_api import expect

from apps.common.ids import new_id
from tests.agents.model_server import API_KEY, MODEL, Say
from tests.agents.test_agent import payer
from tests.agents.test_chat import chat
from tests.agents.test_prompt import three_calls
from tests.agents.test_templates import labelling
from tests.harness import wait_until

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


@pytest.mark.full
@pytest.mark.timeout(900)
def test_twenty_thousand_comments_are_classified_without_paying_twice(install, open_page, model, tmp_path):
    export = tmp_path / "고객 의견.csv"
    with export.open("w", encoding="cp949", newline="") as file:
        rows = [
            [
                f"{n:010}",
                f"2026-11-{n % 28 + 1:02}",
                f"{n}번 {'똠얌꿍' if n % 5000 == 7 else '환불'} 010-0000-{n % 9999:04}",
                "환불" * (n % 200 == 0),
            ]
            for n in range(20_000)
        ]
        csv.writer(file).writerows([["주문번호", "접수일", "의견", "정답"], *rows, *rows[:500]])
    xgen = install(env={"XGEN_LEASE_SECONDS": 2})
    api, hold = xgen.client(), threading.Event()
    model.respond = labelling
    page = open_page(api)
    page.goto("/")
    page.get_by_text("Classify customer comments").click()
    open_node(page, "labelled")
    press(page, "Add a connection")
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("OpenAI or compatible").click()
    dialog.locator('[data-field="base_url"] input').fill(model.connection()["base_url"])
    dialog.locator('[data-field="api_key"] input').fill(API_KEY)
    press(dialog, "Add to Prices")
    dialog.locator('[data-field="prices.0.input"] input').fill("2")
    dialog.locator('[data-field="prices.0.output"] input').fill("10")
    press(dialog, "Test")
    expect(dialog).to_contain_text(MODEL)
    press(dialog, "Save")
    page.locator('[data-field="model"] input').click()
    page.get_by_role("option", name=MODEL).click()
    press(page, "Other ways to run")
    page.get_by_role("menuitem", name="Run with other inputs").click()
    with page.expect_response("**/files"):
        dialog.locator("input[type=file]").set_input_files(export)
    expect(dialog).to_contain_text(export.name)
    press(dialog, "Run")
    expect(page.locator('[data-node="result"]')).to_have_attribute("data-status", "succeeded")

    open_node(page, "labelled")
    panel = page.get_by_role("group", name="Sample and estimate")
    expect(panel).to_contain_text("All 20,000 rows: about 300,000 tokens, costing 1.4.")
    press(panel, "Score 100 rows")
    expect(panel).to_contain_text("분류: 100 of 100 right (100%)")
    page.get_by_role("textbox", name="Run's cost cap").fill("1")
    expect(panel).to_contain_text("over the run's budget")
    page.get_by_role("textbox", name="Run's cost cap").fill("2")
    assert len(model.requests) == 100

    model.respond = lambda asked: labelling(asked) if len(model.requests) <= 10_000 else Say("", hold=hold)
    press(panel, "Run all 20,000 rows")
    wait_until(lambda: len(model.requests) == 10_008, "half the rows", timeout=400)
    address = page.url
    page.close()
    page = open_page(api)
    page.goto(address)
    # Half of the 100 scored rows are still ahead.
    expect(page.locator('[data-node="labelled"]')).to_contain_text("9,950 / 20,000")
    page.close()
    xgen.worker.kill()
    model.respond = labelling
    xgen.worker.start()
    api.wait(api.items("/runs")[0], "succeeded", timeout=400)

    page = open_page(api)
    page.goto(address)
    open_node(page, "labelled")
    panel = page.get_by_role("group", name="Sample and estimate")
    expect(panel).to_contain_text("4 rows failed.")
    assert Counter(Counter(asked.prompt for asked in model.requests).values()) == {1: 19_992, 2: 8}
    model.respond = lambda asked: Say({"분류": "품질", "감정": "긍정", "이유": "맛"})
    press(panel, "Retry those")
    expect(panel).not_to_contain_text("failed", timeout=200_000)
    with page.expect_response("**/draft/runs") as started:
        press(page, "Run")

    outputs = api.wait(started.value.json(), "succeeded", timeout=200)["outputs"]
    assert ["똠얌꿍" in json.loads(asked.prompt)["의견"] for asked in model.requests[20_008:]] == [True] * 4
    totals = {row.pop("분류"): sum(filter(None, row.values())) for row in outputs["pivot"]["rows"]}
    assert totals == {"환불": 19_996, "품질": 4}
    with page.expect_download() as download:
        page.get_by_role("link", name=re.compile("고객 의견 분류.xlsx")).first.click()
    assert download.value.suggested_filename == "고객 의견 분류.xlsx"
