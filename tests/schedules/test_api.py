from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from tests.harness import Flow
from tests.schedules.conftest import YEARLY, greeting


def test_a_schedule_says_when_it_fires_in_its_zone(api, add_schedule):
    schedule = add_schedule(api.publish(greeting()), cron="30 8 * * mon")

    assert schedule["timezone"] == "Asia/Seoul"
    assert schedule["description"] == ["Every Monday at 08:30", "매주 월요일 08:30"]
    runs = [datetime.fromisoformat(run) for run in schedule["next_runs"]]
    assert [f"{run:%a %H:%M %z}" for run in runs] == ["Mon 08:30 +0900"] * 5
    assert timedelta(0) < runs[0] - datetime.now(UTC) <= timedelta(days=7)
    assert api.call("POST", "/schedules/preview", {"cron": "30 8 * * 1"})["next_runs"] == schedule["next_runs"]


def test_registering_the_same_schedule_again_makes_one(api, add_schedule):
    workflow = api.publish(greeting())
    with ThreadPoolExecutor(4) as pool:
        same = list(pool.map(lambda cron: add_schedule(workflow, cron=cron), ["0 9 * * 0", "0 9 * * 7", "0 9 * * SUN"]))
    add_schedule(workflow, cron="0 9 * * 0", inputs={"who": "Mina"})
    other_zone = add_schedule(workflow, cron="0 9 * * 0", timezone="UTC")

    assert len({schedule["id"] for schedule in same}) == 1
    assert len(api.items(f"/workflows/{workflow}/schedules")) == 3
    assert api.put(f"/schedules/{other_zone['id']}", json={"cron": "0 9 * * 0"}).status_code == 409


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ({"cron": "0 0 30 2 *"}, "exist in the chosen months"),
        ({"cron": YEARLY, "timezone": "Seoul"}, "not a time zone"),
        ({"cron": YEARLY, "every": 60}, "one of"),
        ({}, "one of"),
        ({"at": "2020-01-01T09:00"}, "future"),
        ({"at": "9999-12-31T23:59:59"}, "2999"),
        ({"cron": YEARLY, "inputs": {"whom": "x"}}, "whom"),
    ],
)
def test_a_schedule_that_cannot_work_is_refused(api, body, says):
    workflow = api.publish(greeting())
    answer = api.post(f"/workflows/{workflow}/schedules", json=body)

    assert answer.status_code == 422
    assert says in answer.json()["error"]["message"]
    assert api.items(f"/workflows/{workflow}/schedules") == []


def test_a_schedule_can_be_changed_paused_and_run_by_hand(api, add_schedule):
    workflow = api.publish(Flow(amount="number").output(amount="{{ start.amount }}"))
    amount = Decimal("12345678901234567.89")
    path = f"/schedules/{add_schedule(workflow, cron=YEARLY, inputs={'amount': 1})['id']}"

    body = {"at": "2999-07-01T09:00", "timezone": "Europe/Berlin", "inputs": {"amount": amount}}
    assert api.call("PUT", path, body)["next_runs"] == ["2999-07-01T09:00:00+02:00"]
    assert api.call("PATCH", path, {"enabled": False})["next_runs"] == []

    run = api.wait(api.call("POST", f"{path}/run"))
    assert (run["trigger"], run["outputs"]) == ("schedule", {"amount": amount})


def test_only_those_who_may_edit_the_workflow_reach_its_triggers(xgen, api, add_schedule):
    workflow = api.publish(greeting())
    schedule = f"/schedules/{add_schedule(workflow, cron=YEARLY)['id']}"
    webhook = f"/webhooks/{api.call('POST', f'/workflows/{workflow}/webhooks', {})['id']}"
    outsider = xgen.client("editor")

    for method, path, body in [
        *(("GET", f"/workflows/{workflow}/{kind}", None) for kind in ("schedules", "webhooks", "alerts")),
        ("POST", f"/workflows/{workflow}/schedules", {"cron": YEARLY}),
        ("POST", f"/workflows/{workflow}/webhooks", {}),
        ("POST", f"/workflows/{workflow}/alerts/test", {"connection": "any"}),
        ("PUT", schedule, {"cron": YEARLY}),
        ("PATCH", schedule, {"enabled": False}),
        ("POST", f"{schedule}/run", None),
        ("GET", f"{schedule}/slots", None),
        ("DELETE", schedule, None),
        ("PUT", webhook, {}),
        ("POST", f"{webhook}/secret", None),
        ("DELETE", webhook, None),
    ]:
        assert outsider.request(method, path, json=body).status_code == 404, path


def test_deleting_a_workflow_takes_its_periodic_task_too(xgen, api, add_schedule):
    workflow = api.publish(greeting("Short-lived"))
    add_schedule(workflow, cron=YEARLY)
    tasks = "select count(*) from django_celery_beat_periodictask where name like 'Short-lived%'"
    assert xgen.sql(tasks) == [(1,)]

    api.call("DELETE", f"/workflows/{workflow}")

    assert xgen.sql(tasks) == [(0,)]
