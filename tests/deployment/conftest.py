import pytest

from devtools.minio import running_minio
from tests.harness import Flow

SALES = "지점,금액\n서울,12345678901234567890.10\n부산,0.20\n서울,1\n"


@pytest.fixture
def minio(tmp_path):
    with running_minio(tmp_path) as running:
        yield running


@pytest.fixture
def sales(tmp_path):
    path = tmp_path / "매출.csv"
    path.write_text(SALES, "utf-8")
    return path


@pytest.fixture
def totals():
    flow = Flow("Totals", file="file").add("sales", "table.read", file="{{ start.file }}")
    flow.add("sums", "table.sql", query="select 지점, sum(금액) as 합계 from sales group by 1 order by 1")
    return flow.output(totals="{{ sums.table }}")
