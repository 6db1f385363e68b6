"""From an empty canvas to a pivot of 20,000 classified comments, by clicking, in Korean."""

import base64
import csv
import io
import json
import re
import threading
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.agents.model_server import API_KEY, MODEL, Say
from tests.agents.test_templates import labelling
from tests.editor.driver import Editor
from tests.harness import wait_until

pytestmark = [pytest.mark.profile("embedded"), pytest.mark.full, pytest.mark.timeout(1200)]

ROWS = 20_000
LONG = 400_000  # ms
DROPPED = """([name, content]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))], name));
    return transfer;
}"""


def export():
    """With 500 repeated rows, 100 known answers, and four comments that the model refuses."""
    rows = [
        [
            f"{n:010}",
            f"2026-11-{n % 28 + 2:02} 09:30",
            f"{n}번 {'똠얌꿍' if n % 5000 == 7 else '환불'}, 010-1234-{n % 9999:04}로\n연락 주세요",
            "환불" * (n % 200 == 0),
        ]
        for n in range(ROWS)
    ]
    csv.writer(text := io.StringIO()).writerows([["주문번호", "접수일", "의견", "정답"], *rows, *rows[:500]])
    return text.getvalue().encode("cp949")


class Analyst(Editor):
    def __init__(self, page, client):
        super().__init__(page, client)
        self.inspector = page.get_by_role("region", name="속성", exact=True)
        self.panel = page.get_by_role("group", name="표본과 예상 비용")

    def pick(self, path, option):
        self.choose(self.field(path).locator("input:visible").first, option)
        self.page.keyboard.press("Tab")

    def pick_column(self, path, name):
        self.field(path).get_by_role("button", name="열 목록 불러오기").click()
        expect(self.field(path).get_by_role("button", name="열 목록 불러오기")).to_have_count(0, timeout=LONG)
        self.pick(path, name)

    def connect(self, model):
        self.click("연결 추가")
        self.dialog.get_by_text("OpenAI 및 호환 서버").click()
        self.click("요금 추가", within=self.dialog)
        typed = {"base_url": model.connection()["base_url"], "api_key": API_KEY, "rate_limit": "600000"}
        for field, text in {**typed, "prices.0.input": "2", "prices.0.output": "10"}.items():
            self.dialog.locator(f'[data-field="{field}"] input').fill(text)
        self.click("테스트", within=self.dialog)
        expect(self.dialog).to_contain_text(MODEL)
        self.choose(self.dialog.locator('[data-field="default_model"] input'), MODEL)
        self.click("저장", within=self.dialog)

    def define_columns(self, columns):
        for index, (name, choices) in enumerate(columns.items()):
            self.click("새 열 추가")
            self.write(f"fields.{index}.name", name)
            if choices:
                self.pick(f"fields.{index}.type", "목록 중 하나")
                self.field(f"fields.{index}.choices").locator("input:visible").press_sequentially(choices)

    def start(self, button):
        with self.page.expect_response("**/draft/runs") as started:
            self.click(button)
        return started.value.json()

    def finish(self, button):
        return self.client.wait(self.start(button), "succeeded", timeout=400)

    def download(self, run, node, output):
        table = self.client.step(run, node, path="")["outputs"][output]
        file = self.client.call("POST", f"/tables/{table['id']}/export", {"format": "csv"})
        content = self.client.get(f"/files/{file['id']}/content").raise_for_status().content
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_twenty_thousand_comments_are_classified_without_paying_twice(install, open_page, model):
    xgen = install(env={"XGEN_LEASE_SECONDS": 2})
    api, hold = xgen.client(), threading.Event()
    model.respond = labelling

    def come_back():
        page = open_page(api, locale="ko-KR")
        page.goto(address)
        return Analyst(page, api)

    page = open_page(api, locale="ko-KR")
    page.goto("/")
    page.get_by_text("빈 캔버스").click()
    analyst, address = Analyst(page, api), page.url
    files = page.evaluate_handle(DROPPED, ["고객 의견.csv", base64.b64encode(export()).decode()])
    page.locator(".canvas").dispatch_event("drop", {"dataTransfer": files, "clientX": 950, "clientY": 350})
    expect(page.get_by_text("20,500행 · 4열")).to_be_visible(timeout=LONG)
    analyst.add_after("read1", "중복")
    analyst.add_after("deduplicate1", "전화번호")
    analyst.pick_column("columns", "의견")

    analyst.add_after("mask1", "행마다 모델")
    analyst.connect(model)
    analyst.write("instructions", "분류하세요.")
    analyst.pick_column("columns", "의견")
    analyst.define_columns({"분류": "배송,환불,품질,", "감정": "긍정,부정,", "이유": ""})
    analyst.pick("fields.0.known", "정답")
    analyst.finish("20행 시험")
    analyst.write("instructions", "고객 의견을 분류하세요.")
    again = analyst.finish("이 노드 실행")
    assert (len(model.requests), api.step(again, "mask1")["origin"]) == (40, "reused")
    model.requests[:20] = []

    expect(analyst.panel).to_contain_text("전체 20,000행: 약 300,000토큰, 비용 1.4")
    analyst.finish("100행 채점")
    expect(analyst.panel).to_contain_text("분류: 100개 중 100개 정답(100%)")
    page.get_by_role("textbox", name="실행당 비용 한도").fill("1")
    expect(analyst.panel).to_contain_text("예산을 넘습니다")
    page.get_by_role("textbox", name="실행당 비용 한도").fill("2")
    assert len(model.requests) == 100

    model.respond = lambda asked: labelling(asked) if len(model.requests) <= 10_000 else Say("", hold=hold)
    everything = analyst.start("전체 20,000행 실행")
    page.close()
    wait_until(lambda: len(model.requests) == 10_008, "half the rows", timeout=400)
    analyst = come_back()
    expect(analyst.node("per_row1")).to_contain_text("9,950 / 20,000")  # half of the scored rows are still ahead
    analyst.page.close()
    xgen.worker.kill()
    model.respond = labelling
    xgen.worker.start()
    api.wait(everything, "succeeded", timeout=400)

    assert Counter(Counter(asked.prompt for asked in model.requests).values()) == {1: ROWS - 8, 2: 8}
    assert not any("1234-" in asked.prompt for asked in model.requests)
    good, failed = (
        [row["주문번호"] for row in analyst.download(everything, "per_row1", o)] for o in ("table", "failed")
    )
    assert failed == [f"{n:010}" for n in range(7, ROWS, 5000)]
    assert good == [f"{n:010}" for n in range(ROWS) if n % 5000 != 7]

    analyst = come_back()
    analyst.open("per_row1")
    expect(analyst.panel).to_contain_text("모델이 답변을 거부했습니다")
    model.respond = lambda asked: Say({"분류": "품질", "감정": "긍정", "이유": "맛"})
    analyst.finish("실패한 행만 재시도")
    expect(analyst.panel).not_to_contain_text("실패")

    analyst.add_after("per_row1", "피벗")
    for path, option in {"rows": "분류", "columns": "접수일", "period": "주(월요일부터)", "function": "개수"}.items():
        analyst.pick(path, option)
    analyst.finish("실행")
    analyst.open("pivot1")
    expect(analyst.page.get_by_text("2행 · 5열")).to_be_visible()
    analyst.click("다운로드")
    with analyst.page.expect_download() as download:
        analyst.page.get_by_role("menuitem", name=re.compile("CSV")).first.click()

    weeks = ["2026-11-02", "2026-11-09", "2026-11-16", "2026-11-23"]
    expected = Counter(("품질" if n % 5000 == 7 else "환불", weeks[n % 28 // 7]) for n in range(ROWS))
    pivot = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert +Counter({(row["분류"], week): int(row[week]) for row in pivot for week in weeks}) == expected
    assert api.wait(api.start(api.publish(analyst.id)), timeout=400)["status"] == "succeeded"
    assert ["똠얌꿍" in json.loads(asked.prompt)["의견"] for asked in model.requests[ROWS + 8 :]] == [True] * 4
