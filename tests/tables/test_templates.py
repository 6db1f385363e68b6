import io
import zipfile
from decimal import Decimal as D

import pytest

from tests.agents.model_server import MODEL, ModelServer, Say
from tests.harness.mail_server import MailServer

pytestmark = pytest.mark.profile("embedded")


def use(client, template):
    return client.publish(client.call("POST", f"/templates/{template}/use")["id"])


def column(table, name):
    return [row[name] for row in table["rows"]]


def test_a_spreadsheet_becomes_a_chart_with_no_set_up(analyst):
    workflow = use(analyst, "spreadsheet-to-chart")

    sample = analyst.outputs(workflow)
    own = analyst.outputs(
        workflow, file=analyst.upload("내 파일.csv", "번호,팀,실적\n1,영업,3\n2,개발,5\n".encode("cp949"))
    )

    assert (sample["table"]["row_count"], sample["chart"]["x"]) == (60, "region")
    assert (own["chart"]["labels"], own["chart"]["series"]) == (["영업", "개발"], [{"name": "실적", "values": [3, 5]}])


def test_two_sheets_are_joined_with_no_set_up(analyst):
    outputs = analyst.outputs(use(analyst, "join-two-sheets"))

    assert sum(column(outputs["totals"], "orders")) == 60
    assert set(column(outputs["unknown_products"], "product")) == {"P009"}
    assert column(outputs["never_sold"], "name") == ["Gift card"]


def test_two_tables_are_compared_with_no_set_up(analyst):
    outputs = analyst.outputs(use(analyst, "compare-two-tables"))

    assert column(outputs["changed"], "changed") == ["price", "name"]
    assert column(outputs["new_or_gone"], "code") == ["P004", "P006"]


def test_the_weekly_report_is_computed_summed_up_and_mailed(analyst):
    with ModelServer() as model, MailServer() as mail:
        model.respond = lambda asked: Say("바다구가 가장 높습니다.")
        analyst.call(
            "POST", "/connections", model.connection("openai", f"model {analyst.username}", default_model=MODEL)
        )
        analyst.call("POST", "/connections", {"name": "mail", **mail.connection})

        outputs = analyst.outputs(use(analyst, "weekly-district-report"), to="team@example.com")

    assert outputs["table"]["rows"][0] == {"자치구": "바다구", "CCTV": 990, "인구": 141000, "천 명당 CCTV": D("7.02")}
    assert outputs["chart"]["labels"] == column(outputs["table"], "자치구")
    assert "7.02" in model.requests[0].prompt
    (message,) = mail.messages
    assert "바다구가 가장 높습니다." in message.get_body().get_content()
    (workbook,) = message.iter_attachments()
    assert workbook.get_filename() == "자치구별 CCTV 현황.xlsx"
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(io.BytesIO(workbook.get_content())).namelist()


@pytest.fixture
def reconcile(database, server):
    def reconcile(client, *ledger):
        database.sql("create table ledger (invoice text, amount numeric, booked date default '2026-03-15')")
        for invoice, amount in [("00101", "1250"), ("00102", "310.1"), *ledger]:
            database.sql("insert into ledger values (%s, %s)", invoice, D(amount))
        database.sql("insert into ledger values ('00099', 1, '2026-02-28')")
        base_url = server.on("/rates/EUR", {"KRW": 1510.25}).removesuffix("/rates/EUR")
        server.on("/reconciliations", {})
        server.on("/archive", {})
        client.call("POST", "/connections", {"name": "ledger", **database.connection})
        client.call("POST", "/connections", {"name": "finance", "kind": "http", "base_url": base_url, "auth": "none"})
        return client.start(use(client, "month-end-reconciliation"), day="2026-03-31")

    return reconcile


def test_differences_wait_for_sign_off_through_a_restart_and_are_posted_once(install, reconcile, server):
    xgen = install()
    api = xgen.client()
    run = api.wait(reconcile(api, ("00103", "18400.56"), ("00104", "20")), "waiting")
    assert run["status"] == "waiting", run["error"]

    xgen.restart()
    (approval,) = api.items("/approvals", run=run["id"])
    for _ in range(2):
        api.post(f"/approvals/{approval['id']}/decide", json={"approve": True})

    table = api.wait(run)["outputs"]["table"]
    assert column(table, "status") == ["matched", "matched", "different", "only_left", "only_right"]
    assert column(table, "difference_krw") == [0, 0, 15, 30205, -114628]
    assert (server.count("/reconciliations"), server.count("/archive")) == (1, 1)


def test_a_month_without_differences_reaches_the_archive(analyst, reconcile, server):
    run = analyst.wait(reconcile(analyst, ("00103", "18400.55"), ("00105", "75.9")))

    assert (run["error"], run["outputs"]["differences"], server.count("/archive")) == (None, 0, 1)
