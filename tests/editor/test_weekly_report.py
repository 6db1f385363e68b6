"""A weekly report from two awkward spreadsheets, built by clicking, in Korean."""

import io
import re
import zipfile

import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from devtools.databases import ROOT
from tests.agents.model_server import MODEL, ModelServer, Say
from tests.editor.driver import Editor
from tests.harness import wait_until
from tests.harness.mail_server import MailServer

pytestmark = [pytest.mark.full, pytest.mark.profile("embedded"), pytest.mark.timeout(600)]
CAMERAS, PEOPLE = (ROOT / "templates/samples" / f"district_{name}.csv" for name in ("cameras", "population"))
RATIO = "천 명당 CCTV"


def compute(editor):
    for node, path in (("read1", CAMERAS), ("read2", PEOPLE)):
        editor.drop(path)
        editor.expect_status(node, "succeeded")
    expect(editor.inspector.get_by_role("combobox", name="머리글 행 수")).to_contain_text("자동: 3")
    expect(editor.output).to_contain_text("6행")  # without the total and the blank row

    editor.open("read1")
    editor.click("교체할 수 있는 파일로 만들기")
    editor.inspector.get_by_label("데이터 페이지에 보일 이름").fill("CCTV 현황")
    editor.click("저장")
    expect(editor.node("named1")).to_contain_text("CCTV 현황")

    editor.add_after("read1", "결합")
    editor.tidy()
    editor.drag(editor.port("read2", "out"), editor.node("join1"))
    editor.pick("on.0.left", "기관명")
    editor.pick("on.0.right", "자치구")
    editor.click("이 노드 실행")
    expect(editor.inspector).to_contain_text(re.compile(r"왼쪽 행\s*0행.*오른쪽 행\s*0행"))

    editor.add_after("join1", "수식")
    editor.write("name", RATIO)
    editor.write("formula", "round([소계] / [인구 합계 계] * 1000, 2)")
    editor.add_after("formula1", "정렬")
    editor.click("정렬 기준 추가")
    editor.click("열 목록 불러오기")
    expect(editor.data.get_by_text(RATIO)).to_be_attached()
    editor.pick("by.0.column", RATIO)
    editor.field("by.0.descending").get_by_role("switch").click(force=True)
    editor.add_after("sort1", "차트")
    editor.click("열 목록 불러오기", within=editor.field("y"))
    expect(editor.field("y")).not_to_contain_text("열 목록 불러오기")
    editor.pick("y", RATIO)


def deliver(editor, model, mail):
    editor.add_after("chart1", "엑셀 저장")
    editor.write("name", "자치구별 CCTV 현황")

    editor.add_after("write1", "요약")
    expect(editor.field("connection")).to_contain_text("호출할 모델이 아직 없습니다")
    editor.click("연결 추가")
    editor.dialog.get_by_role("button", name="OpenAI").first.click()
    reach = model.connection()
    editor.fill_dialog(base_url=reach["base_url"], api_key=reach["api_key"], default_model=MODEL)
    editor.click("저장", within=editor.dialog)
    expect(editor.dialog).to_have_count(0)
    editor.write("prompt", "다음 표를 세 문장으로 요약하세요. 계산하지 마세요.\n")
    editor.insert("prompt", "chart1.table")

    editor.add_after("prompt1", "메일")
    editor.click("연결 추가")
    editor.fill_dialog(name="사내 메일", host="127.0.0.1", port=mail.port, sender="reports@example.com")
    editor.select("보안", "암호화 안 함")
    editor.click("저장", within=editor.dialog)
    expect(editor.dialog).to_have_count(0)
    editor.write("to", "team@example.com")
    editor.write("subject", "주간 CCTV 현황")
    editor.insert("text", "prompt1.text")
    editor.click("첨부 파일 추가")
    editor.insert("attachments.0", "write1.file")


def schedule(editor):
    editor.click("워크플로 설정")
    editor.pick("connection", "사내 메일")
    editor.click("메일 받는 사람 추가")
    editor.field("to.0").get_by_role("textbox").fill("me@example.com")
    editor.click("게시")
    editor.click("게시", within=editor.dialog)
    editor.click("확인")
    editor.click("일정과 웹훅")
    editor.click("일정 추가")
    editor.select("반복", "매주")
    editor.dialog.get_by_label("시각").fill("08:30")
    expect(editor.dialog.get_by_role("status")).to_contain_text("(월) 08:30 · UTC+09:00")
    editor.click("일정 저장")
    expect(editor.dialog).to_have_count(0)


def test_a_report_is_built_scheduled_and_given_next_weeks_file(install, open_page, tmp_path):
    api = install().client()
    page = open_page(api, locale="ko-KR")
    page.goto("/")
    page.get_by_role("button", name="빈 캔버스").click()
    editor, address = Editor(page, api), page.url

    def next_week(old, new):
        (tmp_path / "다음 주.csv").write_text(CAMERAS.read_text().replace(old, new))
        page.goto("/data")
        editor.upload("교체", tmp_path / "다음 주.csv")
        expect(page.get_by_text("“CCTV 현황”을(를) 저장했습니다")).to_be_visible()
        page.goto(address)
        sent = len(mail.messages)
        editor.click("일정과 웹훅")
        editor.click("작업")
        editor.click("지금 실행", "menuitem")
        return wait_until(lambda: mail.messages[sent:])[0]

    with ModelServer() as model, MailServer() as mail:
        model.respond = lambda asked: Say("라온구가 가장 높습니다.")
        compute(editor)
        deliver(editor, model, mail)
        schedule(editor)
        report, alert = next_week("라온구,540", "라온구,1785"), next_week("소계", "총 대수")

    (attached,) = report.iter_attachments()
    workbook = io.BytesIO(attached.get_content())
    charted = CalamineWorkbook.from_filelike(workbook).get_sheet_by_index(1).to_python()
    assert (attached.get_filename(), charted[1:3]) == ("자치구별 CCTV 현황.xlsx", [["라온구", 10], ["바다구", 7.02]])
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(workbook).namelist()
    assert "라온구가 가장 높습니다." in report.get_body().get_content()
    assert "7.02" in model.requests[0].prompt
    assert (alert.recipients, "표에 “소계” 열이 없습니다" in alert.get_content()) == (["me@example.com"], True)
    expect(editor.data.get_by_role("alert")).to_contain_text("표에 “소계” 열이 없습니다")
