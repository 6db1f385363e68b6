"""What the editor asks of the API: partial runs, reuse, pins, samples, previews and saved tests."""

import pytest

from tests.agents.model_server import MODEL, ModelServer, Say
from tests.harness import Flow


class Draft:
    def __init__(self, api, server):
        self.api, self.url = api, server.on("/paid", {"n": 1}, {"n": 2}, {"n": 3})
        self.id, self.revision = api.create(self.flow("{{ paid.body.n }}")), 1
        self.path = f"/workflows/{self.id}"

    def flow(self, last, query=""):
        return Flow().add("paid", "http.request", url=self.url + query).output(v=last)

    def edit(self, flow):
        self.revision = self.api.call("PUT", self.path, {"revision": self.revision, "document": flow})["revision"]

    def run(self, **body):
        return self.api.call("POST", f"{self.path}/draft/runs", body, wait=30)


@pytest.fixture
def draft(api, server):
    return Draft(api, server)


def test_running_one_node_repeats_no_call_before_it_unless_the_call_was_edited(api, draft):
    draft.run()
    draft.edit(draft.flow("{{ paid.body.n * 10 }}"))
    stale = {node: sample["stale"] for node, sample in api.call("GET", f"{draft.path}/samples").items()}

    assert stale == {"start": False, "paid": False, "result": True}
    assert draft.run(until="result")["outputs"] == {"v": 10}
    assert draft.run(force=["paid"])["outputs"] == draft.run(force=["result"])["outputs"] == {"v": 20}
    draft.edit(draft.flow("{{ paid.body.n * 10 }}", "?other"))
    assert draft.run(force=["result"])["outputs"] == {"v": 30}


def test_a_plain_run_reads_afresh_and_pays_a_model_only_for_a_new_prompt(api, server):
    url = server.on("/rate", *({"krw": krw, "asked": n} for n, krw in enumerate([1390, 1390, 1400])))
    with ModelServer() as model:
        model.respond = lambda asked: Say(asked.prompt.upper())
        api.call("POST", "/connections", model.connection("openai", "paid model", default_model=MODEL))
        flow = Flow().add("rate", "http.request", url=url)
        flow.add("ask", "llm.prompt", connection="paid model", prompt="won {{ rate.body.krw }}")
        path = f"/workflows/{api.create(flow.output(said='{{ ask.text }}'))}/draft/runs"

        said = [api.call("POST", path, {}, wait=30)["outputs"]["said"] for _ in range(3)]

    assert said == ["WON 1390", "WON 1390", "WON 1400"]
    assert (server.count("/rate"), len(model.requests)) == (3, 2)


def test_running_up_to_a_node_ignores_what_is_broken_after_it(api, draft):
    draft.edit(draft.flow("{{ broken"))

    assert api.post(f"{draft.path}/draft/runs", json={}).status_code == 422
    assert [step["node"] for step in api.steps(draft.run(until="paid"))] == ["start", "paid"]


def test_pins_and_reuse_serve_the_editor_and_never_a_triggered_run(api, draft):
    first = draft.run()
    api.call("PUT", f"{draft.path}/pins/paid", {"run": first["id"], "step": api.step(first, "paid")["number"]})
    pinned = draft.run(reuse=False)

    assert (pinned["outputs"], api.step(pinned, "paid")["origin"]) == ({"v": 1}, "pinned")
    assert api.outputs(api.publish(draft.id)) == {"v": 2}
    api.call("DELETE", f"{draft.path}/pins/paid")
    assert draft.run(reuse=False)["outputs"] == {"v": 3}


def test_a_preview_sees_the_latest_data_and_a_loops_first_item(api, draft):
    flow = draft.flow(1).add("loop", "for_each", after="paid", items="{{ [paid.body.n + 4] }}")
    draft.edit(flow.add("inside", "set", parent="loop"))
    draft.run(until="paid")

    def preview(value):
        return api.call("POST", f"{draft.path}/preview", {"node": "inside", "value": value})

    assert preview("{{ paid.body.n }} of {{ loop.item }}")["value"] == "1 of 5"
    assert "no “m”" in preview("{{ paid.body.m }}")["error"]["message"]


def test_a_failing_saved_test_stops_a_publish(api):
    cases = [
        {"name": "doubles", "inputs": {"n": 2}, "expected": {"v": 4}},
        {"name": "odd", "inputs": {"n": 3}, "expected": {"v": 7}},
    ]
    workflow = api.create(Flow(n="number").output(v="{{ start.n * 2 }}") | {"tests": cases})

    results = api.call("POST", f"/workflows/{workflow}/tests")

    assert [(r["passed"], r["differences"]) for r in results] == [
        (True, []),
        (False, [{"output": "v", "expected": 7, "actual": 6}]),
    ]
    assert "“odd” failed" in api.post(f"/workflows/{workflow}/publish").json()["error"]["message"]
    assert api.call("POST", f"/workflows/{workflow}/publish", {"skip_tests": True})["published_version"] == 1


def test_a_saved_test_can_ask_only_that_an_output_holds_some_text(api):
    held = {"15 년": True, "LEAVE": True, "2.5": True, "5년": False, "2": False, "병가": False}
    cases = [{"name": text, "inputs": {"n": "15"}, "contains": {"v": text, "ok": "TRUE"}} for text in held]
    flow = Flow(n="number").output(v=[{"병가": "Leave: {{ start.n }}\n년, 2.5일"}], ok=True)

    results = api.call("POST", f"/workflows/{api.create(flow | {'tests': cases})}/tests")

    assert {result["name"]: result["passed"] for result in results} == held


def test_a_node_that_asks_the_time_is_never_reused(api, draft):
    draft.edit(draft.flow("{{ today() }}"))
    draft.run()

    assert [step["origin"] for step in api.steps(draft.run(force=["start"]))] == [None, "reused", None]


def test_a_saved_test_compares_every_row_of_a_table(api):
    def flow(odd_one):
        rows = f"{{{{ [{{'n': 0 if n == {odd_one} else n}} for n in range(1, 81)] }}}}"
        return Flow().add("made", "table.from_list", items=rows).output(table="{{ made.table }}")

    def result(odd_one, table):
        workflow = api.create(flow(odd_one) | {"tests": [{"name": "All", "expected": {"table": table}}]})
        return api.call("POST", f"/workflows/{workflow}/tests")[0]

    table = api.outputs(flow(0))["table"]

    assert result(0, table)["passed"]
    assert result(0, [{"n": n} for n in range(1, 81)])["passed"]
    assert result(77, table)["differences"] == [{"output": "table #77", "expected": {"n": 77}, "actual": {"n": 0}}]
    assert result(0, table | {"id": "0" * 32})["error"]["code"] == "test.table_gone"
