import pytest

from tests.editor.driver import Editor

LAPTOP = {"width": 1280, "height": 720}


@pytest.fixture
def edit(api, open_page):
    """Opens a workflow file, or the id of a stored one, in the editor."""

    def edit(flow, client=api, page=None, **options):
        workflow = flow if isinstance(flow, str) else client.call("POST", "/workflows", flow, draft=True)["id"]
        page = page or open_page(client, **{"viewport": LAPTOP, **options})
        page.goto(f"/workflows/{workflow}")
        return Editor(page, client)

    return edit


@pytest.fixture
def thefts_csv(tmp_path):
    """Saved as Korean Excel saves it. The thefts add up to 4,613."""
    path = tmp_path / "범죄 현황.csv"
    rows = ["관서명,살인 발생,절도 발생", '중부서,2,"1,395"', '똠양서,3,"1,070"', '남대문서,1,"2,148"']
    path.write_bytes("\r\n".join(rows).encode("cp949"))
    return path
