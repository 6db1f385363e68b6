import random
from datetime import datetime

import pytest

from tests.harness import Flow, Reply


def statuses(api, run):
    return sorted((step["node"], step["status"]) for step in api.steps(run))


def random_graph(seed):
    """A graph in shuffled order, and the status that the join rule gives each node."""
    rng = random.Random(seed)
    flow, expected, taken = Flow(), {"start": "succeeded"}, {"start": True}
    for index in range(rng.randint(3, 18)):
        name, join = f"n{index}", rng.choice([None, "any", "all"])
        sources = rng.sample(sorted(taken), rng.randint(1, min(3, len(taken))))
        runs = (all if join == "all" else any)(taken[source] for source in sources)
        expected[name] = "succeeded" if runs else "skipped"
        options, kind = {"join": join}, rng.choice(["if", "if", "template", "wait", "fail"])
        if kind == "if":
            condition = rng.random() < 0.5
            flow.add(name, "if", options, after=sources, condition=f"{{{{ {condition} }}}}")
            taken |= {f"{name}.true": runs and condition, f"{name}.false": runs and not condition}
        elif kind == "fail":
            flow.add(name, "fail", options, after=sources, message="no")
            flow.add(f"caught{index}", "template", after=f"{name}.error", text="")
            expected |= {name: "failed" if runs else "skipped", f"caught{index}": expected[name]}
            taken[f"{name}.error"] = runs
        else:
            params = {"text": name} if kind == "template" else {"seconds": rng.random() / 100}
            flow.add(name, kind, options, after=sources, **params)
            taken |= {name: runs, f"{name}.error": False}
    rng.shuffle(flow["nodes"])
    rng.shuffle(flow["edges"])
    return flow, expected


def test_random_graphs_follow_the_join_rule(api):
    for seed in range(40):
        flow, expected = random_graph(seed)
        run = api.run(flow)

        assert (run["status"], statuses(api, run)) == ("succeeded", sorted(expected.items())), seed
        steps = {step["node"]: step for step in api.steps(run)}
        assert all(steps[edge["from"]]["ended_at"] <= steps[edge["to"]]["started_at"] for edge in flow["edges"]), seed


@pytest.mark.parametrize("n", [1, 5])
def test_a_node_wired_from_both_ports_of_an_if_runs_once(api, server, n):
    flow = Flow(n="number").add("gate", "if", condition="{{ start.n > 3 }}")
    flow.add("send", "http.request", after=["gate.true", "gate.false"], method="POST", url=server.on("/send"))

    api.outputs(flow, n=n)

    assert server.count("/send") == 1


def test_an_empty_list_is_delivered_and_not_skipped(api):
    flow = Flow().add("left", "set", values={"rows": [1, 2]}).add("right", "set", after="start", values={"rows": []})
    flow.add("both", "set", {"join": "all"}, after=["left", "right"], values={"rows": "{{ left.rows + right.rows }}"})

    assert api.outputs(flow.output(rows="{{ both.rows }}")) == {"rows": [1, 2]}


def test_a_join_does_not_pull_the_untaken_branch_into_running(api, server):
    flow = Flow().add("gate", "if", condition=False)
    flow.add("send", "http.request", after="gate.true", method="POST", url=server.on("/send"))
    flow.add("other", "template", after="gate.false", text="no")
    flow.output(after=["send", "other"], said="{{ first(send.status, other.text) }}")

    assert api.outputs(flow) == {"said": "no"}
    assert server.count() == 0


def test_a_join_starts_once_after_its_slow_and_its_quick_path(api):
    flow = Flow().add("slow", "wait", seconds=0.4).add("quick", "wait", after="start", seconds=0.01)
    run = api.run(flow.add("gate", "if", condition=True).add("join", "template", after=["slow", "gate.true"], text=""))

    [join], [slow] = api.steps(run, node="join"), api.steps(run, node="slow")
    assert join["started_at"] >= slow["ended_at"]
    assert (
        datetime.fromisoformat(slow["ended_at"]) - datetime.fromisoformat(slow["started_at"])
    ).total_seconds() > 0.39


@pytest.mark.parametrize("y", [-500, 500])
def test_siblings_run_together_and_a_chain_does_not_wait_for_its_neighbour(api, server, y):
    hold = server.hold()
    slow = server.on("/slow", Reply({}, hold=hold))
    flow = Flow().add("slow", "http.request", {"position": {"x": 0, "y": y}}, url=slow)
    flow.add("a", "template", {"position": {"x": 0, "y": 0}}, after="start", text="").add("b", "template", text="")
    run = api.start(flow.add("last", "http.request", url=server.on("/last")))

    server.wait_for("/last", 1)
    hold.set()

    assert api.wait(run)["status"] == "succeeded"


def test_an_output_set_twice_is_an_error(api):
    run = api.run(Flow().output("one", a=1).output("two", after="start", a=2, b=3))

    assert (run["status"], run["error"]["code"]) == ("failed", "output.duplicate")


def test_a_failure_lets_effects_finish_cancels_the_rest_and_starts_nothing(api, server):
    sending, failing = server.hold(), server.hold()
    flow = Flow().add("send", "http.request", method="POST", url=server.on("/send", Reply({}, hold=sending)))
    flow.add("next", "http.request", method="POST", url=server.on("/next"))
    flow.add("read", "http.request", after="start", url=server.on("/read", Reply({}, hold=server.hold())))
    flow.add("bad", "http.request", after="start", url=server.on("/bad", Reply({}, 404, hold=failing)))
    run = api.start(flow)
    server.wait_for("/send", 1)
    server.wait_for("/read", 1)
    failing.set()
    for event in api.events(run):
        if event["data"].get("node") == "read" and event["data"]["status"] == "cancelled":
            sending.set()

    assert api.wait(run)["error"]["node"] == "bad"
    assert dict(statuses(api, run)) == {"start": "succeeded", "send": "succeeded", "read": "cancelled", "bad": "failed"}
    assert server.count("/next") == 0
