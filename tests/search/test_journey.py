"""A compliance analyst, in Korean: from an empty installation to a shared form and an MCP tool."""

import re

import pytest
from playwright.sync_api import expect

from tests.agents.model_server import API_KEY, MODEL, ModelServer, Say
from tests.editor.driver import Editor
from tests.harness import ROOT, wait_until
from tests.mcp_nodes.conftest import call_over_mcp
from tests.search import files

RULES = (ROOT / "templates/samples/work_rules_ko.txt").read_text()
ARTICLES = {"재택근무": "제4조", "연장 근무": "제5조", "연차 휴가": "제6조", "병가": "제7조", "경조 휴가": "제8조"}
ENDINGS = ("", " 규정", " 기준은?", " 알려 주세요", "에 관한 조항", "에 대해 설명해 주세요")
QUESTIONS = {subject + ending: article for subject, article in ARTICLES.items() for ending in ENDINGS}
NOT_FOUND = "관련 규정을 찾지 못했습니다."
PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def upload(page, documents):
    with page.expect_file_chooser() as chooser:
        press(page, "문서 추가")
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in documents.items()])


def fill_a_collection(page):
    page.goto("/collections")
    press(page, "새 컬렉션")
    page.get_by_label("이름").fill("사규")
    press(page, "만들기")
    upload(page, {"취업규칙.txt": RULES.encode("cp949"), "복무.hwpx": files.hwpx(), "a.pdf": files.pdf(["Badges."])})
    expect(page.get_by_text("준비됨")).to_have_count(3, timeout=180_000)

    page.get_by_role("tab", name="평가").click()
    rows = "".join(f"{question}\t{article}\n" for question, article in QUESTIONS.items())
    page.get_by_label("질문 1", exact=True).evaluate(PASTE, f"질문\t답\n{rows}")
    press(page, "저장하고 평가")
    expect(page.get_by_role("row", name="10위 안에 든 비율")).to_contain_text(re.compile("1.000$"))
    return page.url.partition("?")[0]


def draw_the_flow(page, api, model):
    page.goto("/")
    page.get_by_role("button", name="빈 캔버스").click()
    editor = Editor(page, api)
    form = editor.inspector = page.get_by_role("region", name="속성", exact=True)

    def pick(field, name):
        editor.field(field).get_by_role("button", name="데이터 넣기").last.click()
        press(editor.dialog, name)

    editor.open("start")
    press(page, "입력 추가")
    form.get_by_role("textbox", name="이름").fill("질문")
    editor.add_after("start", "문서 검색")
    editor.choose(form.get_by_role("combobox", name="컬렉션"), "사규")
    pick("query", "질문")
    editor.add_after("hybrid1", "조건")
    editor.choose(form.get_by_role("combobox", name="확인할 값"), "hybrid1.found")

    press(page, "조건 분기: 참 다음에 노드 추가")
    editor.search("근거로 답변")
    pick("question", "질문")
    pick("passages", "passages")
    press(page, "연결 추가")
    page.get_by_role("button", name="OpenAI 및 호환 서버").click()
    for label, value in {"기본 URL": model.connection()["base_url"], "API 키": API_KEY, "기본 모델": MODEL}.items():
        editor.dialog.get_by_label(label).fill(value)
    press(editor.dialog, "저장")
    expect(editor.dialog).to_have_count(0)

    press(page, "조건 분기: 거짓 다음에 노드 추가")
    editor.search("텍스트 템플릿")
    editor.write("text", NOT_FOUND)
    editor.add_after("answer1", "출력")
    press(page, "값 추가")
    form.get_by_role("textbox", name="이름 2").fill("출처")
    pick("values", "citations")
    editor.drag(editor.port("template1", "out"), editor.node("output1"))
    return editor


def quote_the_first_passage(asked):
    return Say(asked.prompt.split("\n\n[2]")[0].splitlines()[-1] + " [1]")


@pytest.mark.full
@pytest.mark.profile("embedded")
def test_rules_become_a_tested_form_and_a_tool(install, open_page):
    xgen = install()
    analyst, colleague = xgen.client("editor", "analyst"), xgen.client("runner", "colleague")
    page = open_page(analyst, locale="ko-KR")
    with ModelServer() as model:
        model.respond = quote_the_first_passage
        collection = fill_a_collection(page)
        editor = draw_the_flow(page, analyst, model)

        press(page, "테스트")
        press(page, "여러 개 추가")
        page.get_by_role("button", name="질문 30개 가져오기").click()
        editor.dialog.get_by_label("3열").select_option(label="출력 “출처”에 포함")
        press(page, "테스트 30개 추가")
        press(page, "게시")
        press(editor.dialog, "게시")
        expect(editor.dialog).to_contain_text("게시했습니다", timeout=60_000)
        assert len(model.requests) == 30
        page.keyboard.press("Escape")
        press(page, "공유")
        editor.choose(editor.dialog.get_by_role("combobox", name="사용자 추가"), "colleague")
        expect(editor.dialog.get_by_label("colleague의 권한")).to_be_visible()

        form = open_page(colleague, locale="ko-KR")
        form.goto(f"/workflows/{editor.id}/form")
        for question, answer in {"연차 휴가": "해마다 15일", "Why is the sky blue?": NOT_FOUND}.items():
            form.get_by_role("textbox", name="질문").fill(question)
            press(form, "실행")
            expect(form.get_by_role("main")).to_contain_text(answer)

        page.goto(collection)
        with page.expect_response("**/files"):
            upload(page, {"취업규칙.txt": RULES.replace("15일", "20일").encode()})
        path = collection.removeprefix(xgen.url)
        wait_until(lambda: not analyst.call("GET", path)["busy"])
        outputs = call_over_mcp(colleague, f"workflow_{editor.id}", argument_1="연차 휴가").structured_content[
            "outputs"
        ]

    assert "해마다 20일" in outputs["출처"][0]["text"]
    assert "15일" not in model.requests[-1].prompt
