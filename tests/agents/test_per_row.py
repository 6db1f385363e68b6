import json
import threading
from collections import Counter
from decimal import Decimal

import pytest

from tests.agents.model_server import MODEL, Fail, Say
from tests.harness import Flow, wait_until

embedded = pytest.mark.profile("embedded")
FIELDS = [{"name": "double", "type": "integer"}]


def number(asked):
    return json.loads(asked.prompt)["n"]


def doubling(asked):
    return Say({"double": number(asked) * 2})


def per_row(connection, rows, *, select="range as n", settings=None, **params):
    flow = Flow().add("rows", "table.sql", query=f"select lpad(range::text, 5, '0') as id, {select} from range({rows})")
    params = {"connection": connection, "instructions": "Double it.", "columns": ["n"], "fields": FIELDS, **params}
    flow.add("each", "llm.per_row", {"retry": {"times": 1, "delay": 0}}, **params)
    flow.output(**{name: f"{{{{ each.{name} }}}}" for name in ("table", "failed", "scores", "estimate")})
    return {**flow, "settings": settings or {}}


def draft_run(api, workflow):
    return api.wait(api.call("POST", f"/workflows/{workflow}/draft/runs", {}), "succeeded")


@pytest.fixture(autouse=True)
def _doubling(model):
    model.respond = doubling


def test_rows_keep_their_order_and_types_and_only_failed_ones_are_asked_again(api, model, connection):
    def uneven(asked):
        n = number(asked)
        return Say("No", ending="refused") if n in (3, 7) else Say({"double": n * 2}, delay=0.05 * (n % 3 == 0))

    model.respond = uneven
    run = api.run(per_row(connection, 30))

    table, failed = run["outputs"]["table"], run["outputs"]["failed"]
    assert table["rows"] == [{"id": f"{n:05}", "n": n, "double": n * 2} for n in range(30) if n not in (3, 7)]
    assert [(row["id"], "declined" in row["error"]) for row in failed["rows"]] == [("00003", True), ("00007", True)]
    assert api.step(run, "each", path="")["partial"]
    assert run["tokens"] == 30 * 15

    model.respond = doubling
    resumed = api.wait(api.call("POST", f"/runs/{run['id']}/resume", {}), "succeeded")

    assert sorted(map(number, model.requests[30:])) == [3, 7]
    assert [row["double"] for row in resumed["outputs"]["table"]["rows"]] == list(range(0, 60, 2))
    assert resumed["outputs"]["failed"]["row_count"] == 0


@embedded
def test_equal_rows_are_paid_for_once_and_empty_ones_never(api, model, connection):
    outputs = api.outputs(per_row(connection, 40, select="nullif(range % 4, 0) as n"))

    assert (outputs["table"]["row_count"], outputs["failed"]["row_count"], len(model.requests)) == (30, 10, 3)


@embedded
def test_an_empty_table_gives_an_empty_one_with_the_new_columns(api, connection):
    table = api.outputs(per_row(connection, 0))["table"]

    assert ([column["name"] for column in table["columns"]], table["row_count"]) == (["id", "n", "double"], 0)


@embedded
def test_calls_at_once_keep_to_the_limit_and_progress_shows(api, model, connection):
    hold = threading.Event()
    model.respond = lambda asked: Say({"double": 0}, hold=hold if number(asked) >= 5 else None)

    for event in api.events(api.start(per_row(connection, 20, concurrency=3))):
        if event["data"].get("progress") == {"done": 5, "total": 20}:
            wait_until(lambda: len(model.requests) == 8, "three calls in flight")
            hold.set()

    assert (event["data"]["status"], model.peak) == ("succeeded", 3)


@embedded
def test_a_sample_is_scored_and_priced_then_not_paid_for_again_and_never_applies_once_published(api, model, connection):
    select = "range as n, case when range = 50 then 1 when range > 46 and range < 51 then range * 2 end as truth"
    options = {"select": select, "columns": [], "fields": [{**FIELDS[0], "known": "truth"}]}
    workflow = api.create(per_row(connection, 100, sample=10, **options))

    outputs = draft_run(api, workflow)["outputs"]

    assert (outputs["table"]["row_count"], len(model.requests)) == (10, 10)
    assert "truth" not in model.requests[0].prompt
    misses = [{"row": 51, "expected": 1, "answer": 100}]
    assert outputs["scores"] == {"double": {"checked": 4, "correct": 3, "accuracy": Decimal("0.75"), "misses": misses}}
    assert outputs["estimate"] == {"rows": 100, "tokens": 1500, "cost": Decimal("0.007"), "known": 4}

    api.call("PUT", f"/workflows/{workflow}", {"revision": 1, "document": per_row(connection, 100, **options)})
    assert (draft_run(api, workflow)["outputs"]["table"]["row_count"], len(model.requests)) == (100, 100)

    assert api.outputs(per_row(connection, 100, sample=10))["table"]["row_count"] == 100


@embedded
@pytest.mark.parametrize(("reuse", "calls"), [(True, 5 + 3), (False, 5 + 8)])
def test_next_weeks_run_can_pay_for_new_rows_only(api, model, connection, reuse, calls):
    flow = per_row(connection, "{{ start.rows }}", reuse=reuse)
    flow["nodes"][0]["params"] = {"inputs": [{"name": "rows", "type": "number"}]}
    api.outputs(workflow := api.publish(flow), rows=5)

    table = api.outputs(workflow, rows=8)["table"]

    assert ([row["double"] for row in table["rows"]], len(model.requests)) == (list(range(0, 16, 2)), calls)


@embedded
def test_changed_instructions_are_asked_anew(api, model, connection):
    draft_run(api, workflow := api.create(per_row(connection, 5)))
    api.call(
        "PUT", f"/workflows/{workflow}", {"revision": 1, "document": per_row(connection, 5, instructions="Twice.")}
    )

    draft_run(api, workflow)

    assert len(model.requests) == 10


def test_a_spent_budget_stops_the_run_and_no_answer_is_lost(api, model, connection):
    stopped = api.run(per_row(connection, 60, settings={"token_budget": 300}))
    assert stopped["status"] == "failed"
    assert 20 <= len(model.requests) < 20 + 8

    resumed = api.wait(api.call("POST", f"/runs/{stopped['id']}/resume", {"token_budget": 10_000}), "succeeded")

    assert resumed["outputs"]["table"]["row_count"] == 60
    assert sorted(map(number, model.requests)) == list(range(60))


@embedded
@pytest.mark.parametrize("answer", [Fail(404, "No such model"), Say("Not JSON")])
def test_a_fault_that_every_row_would_meet_stops_the_run_early(api, model, connection, answer):
    model.respond = lambda asked: answer

    assert api.run(per_row(connection, 500))["status"] == "failed"
    assert len(model.requests) < 80


@embedded
def test_429s_fail_no_row(api, model, connection):
    model.script(*[Fail(429, retry_after=0.01)] * 3)

    run = api.run(per_row(connection, 3, concurrency=1))

    assert (run["outputs"]["table"]["row_count"], api.step(run, "each", path="")["partial"]) == (3, False)


@pytest.mark.full
@embedded
def test_an_outage_is_waited_out(install, model):
    api = install(env={"XGEN_BREAKER_SECONDS": 0.5}).client("admin", "mina")
    api.call("POST", "/connections", model.connection(default_model=MODEL))
    model.script(*[Fail(503)] * 8)

    outputs = api.outputs(per_row("model", 40))

    assert (outputs["table"]["row_count"], outputs["failed"]["row_count"]) == (40, 0)


@embedded
def test_the_connections_rate_limit_paces_the_rows(api, model, connect):
    run = api.start(per_row(connect(rate_limit=1), 5))
    wait_until(lambda: model.requests, "the first call")
    wait_until(lambda: len(api.steps(run, under="each")) >= 2, "the second row to wait for its turn")

    api.call("POST", f"/runs/{run['id']}/cancel")

    assert (api.wait(run)["status"], len(model.requests)) == ("cancelled", 1)


def test_after_a_kill_only_the_calls_in_flight_are_repeated(install, model):
    xgen = install("web", "worker", env={"XGEN_LEASE_SECONDS": 2})
    api = xgen.client("admin", "mina")
    api.call("POST", "/connections", model.connection(default_model=MODEL))
    hold = threading.Event()
    model.respond = lambda asked: Say({"double": number(asked) * 2}, hold=hold if number(asked) >= 150 else None)
    flow = per_row("model", 300)
    flow["nodes"].append(
        {"id": "check", "type": "table.sql", "params": {"query": "select list(double) as all from each"}}
    )
    flow["edges"].append({"from": "each", "to": "check"})
    run = api.start(flow)
    wait_until(lambda: len(model.requests) == 158, "half the rows")

    xgen.worker.kill()
    hold.set()
    xgen.worker.start()

    assert api.wait(run)["status"] == "succeeded"
    assert api.step(run, "check")["outputs"]["table"]["rows"] == [{"all": list(range(0, 600, 2))}]
    assert sorted(n for n, calls in Counter(map(number, model.requests)).items() if calls > 1) == list(range(150, 158))
