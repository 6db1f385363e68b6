import io
import zipfile
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from tests.harness import Flow

pytestmark = pytest.mark.profile("embedded")
CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"


@pytest.mark.parametrize(("kind", "x"), [("bar", "구"), ("line", "구"), ("pie", "구"), ("scatter", "n")])
def test_a_chart_wired_into_a_workbook_is_a_native_chart_of_its_figures(api, kind, x):
    flow = Flow().add("rows", "table.sql", query="from (values ('용산구', 1, 6.65), ('=1+1', 2, 4.5)) t(구, n, 비율)")
    flow.add("chart", "table.chart", type=kind, x=x, y=["비율"], title="=Sheet1!A1 [천 명당]")
    flow.add("book", "table.write", name="보고서").edge("rows", "book")

    content = api.get(f"/files/{api.outputs(flow.output(file='{{ book.file }}'))['file']['id']}/content").content

    book, labels = CalamineWorkbook.from_filelike(io.BytesIO(content)), {"구": ["용산구", "=1+1"], "n": [1, 2]}[x]
    assert book.sheet_names == ["보고서", "=Sheet1!A1 _천 명당_"]
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1] == ["용산구", 1, 6.65]
    assert [row[:2] for row in book.get_sheet_by_index(1, load_merged_cells=False).to_python()[1:]] == [
        [labels[0], 6.65],
        [labels[1], 4.5],
    ]
    drawn = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("xl/charts/chart1.xml"))
    assert drawn.find(f".//{CHART}{kind}Chart") is not None
    shown = [value.text for value in drawn.iter(f"{CHART}v")]
    assert shown == ["=Sheet1!A1 [천 명당]", "비율", *map(str, labels), "6.65", "4.50"]
