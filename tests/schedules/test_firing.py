import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from tests.harness import Flow, Reply, wait_until
from tests.schedules.conftest import greeting, pause, slots_of, wait_for_slots


def instants(slots):
    return [datetime.fromisoformat(slot["at"]).timestamp() for slot in slots]


def assert_one_run_for_each_second(api, workflow, slots):
    assert {slot["state"] for slot in slots} == {"started"}
    assert {later - earlier for earlier, later in pairwise(instants(slots))} == {1}
    assert sorted(run["id"] for run in api.items("/runs", workflow=workflow)) == sorted(slot["run"] for slot in slots)


def republish(api, workflow, flow):
    revision = api.call("GET", f"/workflows/{workflow}")["revision"]
    api.call("PUT", f"/workflows/{workflow}", {"revision": revision, "document": flow})
    api.publish(workflow)


def test_republishing_keeps_one_run_a_slot_and_moves_to_the_newest_version(api, add_schedule):
    workflow = api.publish(greeting(text="v0"))
    schedule = add_schedule(workflow, every=1, inputs={"who": "Seoul"})
    wait_for_slots(api, schedule, "started")
    for number in range(1, 6):
        republish(api, workflow, greeting(text=f"v{number}"))
    wait_for_slots(api, schedule, "started", len(slots_of(api, schedule)) + 2)
    slots = pause(api, schedule)

    assert_one_run_for_each_second(api, workflow, slots)
    assert [api.wait(slots[n]["run"])["outputs"]["text"] for n in (0, -1)] == ["v0 Seoul", "v5 Seoul"]


def test_a_one_off_runs_once_and_switches_itself_off(api, add_schedule):
    workflow = api.publish(greeting())
    due = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=4)
    schedule = add_schedule(workflow, at=due.isoformat())

    [slot] = wait_for_slots(api, schedule, "started")

    assert datetime.fromisoformat(api.wait(slot["run"])["created_at"]) >= due
    [finished] = api.items(f"/workflows/{workflow}/schedules")
    assert (finished["enabled"], finished["next_runs"], finished["last_slot"]["run"]) == (False, [], slot["run"])


def test_overlap_is_each_schedules_choice(api, server, add_schedule):
    release, schedules = server.hold(), {}
    for overlap in ("allow", "skip", "queue"):
        flow = Flow().add("call", "http.request", url=server.on(f"/{overlap}", Reply(hold=release)))
        schedules[overlap] = add_schedule(api.publish(flow), every=1, overlap=overlap)

    server.wait_for("/allow", 2)
    skipped = wait_for_slots(api, schedules["skip"], "skipped")
    queued = wait_for_slots(api, schedules["queue"], "queued", 2)
    assert skipped[0]["reason"]["code"] == "schedule.overlap"
    assert (len(server.wait_for("/skip")), len(server.wait_for("/queue"))) == (1, 1)

    release.set()
    started = wait_for_slots(api, schedules["queue"], "started", 3)
    assert instants(started[1:3]) == instants(queued[:2])
    runs = [api.wait(slot["run"]) for slot in started]
    assert all(earlier["ended_at"] <= later["created_at"] for earlier, later in pairwise(runs))
    wait_for_slots(api, schedules["skip"], "started", 2)


def test_a_slot_that_cannot_run_says_why(api, add_schedule):
    workflow = api.create(greeting())
    schedule = add_schedule(workflow, every=1)
    assert wait_for_slots(api, schedule, "skipped")[0]["reason"]["code"] == "schedule.unpublished"

    republish(api, workflow, Flow(region="text").output(region="{{ start.region }}"))

    assert "region" in wait_for_slots(api, schedule, "failed")[0]["reason"]["message"]


def test_a_slot_whose_beat_died_after_submitting_it_gets_no_second_run(xgen, api, add_schedule):
    workflow = api.publish(greeting())
    schedule = add_schedule(workflow, every=1)
    wait_for_slots(api, schedule, "started", 2)
    before = pause(api, schedule)

    xgen.sql(f"update schedules_slot set state = 'starting', run = null where schedule_id = '{schedule['id']}'")

    after = wait_for_slots(api, schedule, "started", len(before))
    assert [slot["run"] for slot in after] == [slot["run"] for slot in before]
    assert_one_run_for_each_second(api, workflow, after)


def test_after_an_outage_missed_slots_are_recorded_and_catch_up_applies(xgen, api, add_schedule):
    # Hourly, with the last slot half an hour ago, so that the test never straddles one.
    cron = f"{(datetime.now(UTC).minute + 30) % 60} * * * *"
    outages = {"latest": 10, "all": 10, "none": 10, "long": 24 * 365}
    schedules = {}
    for name, hours in outages.items():
        choice = {"catch_up": "none" if name == "long" else name, "overlap": "allow"}
        schedules[name] = add_schedule(api.publish(greeting()), cron=cron, timezone="UTC", **choice)
        xgen.sql(
            f"update schedules_schedule set next_at = next_at - {hours * 3600} where id = '{schedules[name]['id']}'"
        )

    wait_for_slots(api, schedules["latest"], "started")
    wait_for_slots(api, schedules["all"], "started", 10)
    wait_for_slots(api, schedules["none"], "missed")
    summary, *listed = wait_for_slots(api, schedules["long"], "missed")

    assert [slot["state"] for slot in slots_of(api, schedules["latest"])] == ["missed"] * 9 + ["started"]
    assert Counter(slot["state"] for slot in slots_of(api, schedules["none"])) == {"missed": 10}
    assert len(api.items("/runs", workflow=schedules["all"]["workflow"])) == 10
    assert (len(listed), summary["until"]) == (100, listed[0]["at"])
    assert instants([listed[-1]])[0] - instants([summary])[0] == (outages["long"] - 1) * 3600


def test_a_late_run_keeps_the_day_that_it_was_due(xgen, api, add_schedule):
    workflow = api.publish(Flow().output(day="{{ today() }}"))
    cron = f"0 {(datetime.now(UTC).hour + 12) % 24} * * *"
    schedule = add_schedule(workflow, cron=cron, timezone="UTC", catch_up="all", overlap="allow", inputs={})
    xgen.sql(f"update schedules_schedule set next_at = next_at - 3 * 86400 where id = '{schedule['id']}'")

    slots = wait_for_slots(api, schedule, "started", 3)

    assert [api.wait(slot["run"])["outputs"]["day"] for slot in slots] == [slot["at"][:10] for slot in slots]


@pytest.mark.profile("cluster")
def test_two_beats_that_keep_dying_give_one_run_a_slot(install):
    xgen = install("web", "worker", "beat")
    api, beats = xgen.client(), [xgen.process("beat"), xgen.process("beat", "second").start()]
    workflows = [api.publish(greeting()) for _ in range(5)]
    schedules = [api.call("POST", f"/workflows/{workflow}/schedules", {"every": 1}) for workflow in workflows]
    wait_until(lambda: xgen.sql("select count(*) from schedules_mark where name like 'beat %'") == [(2,)], "both beats")

    for beat in beats:
        wait_for_slots(api, schedules[0], "started", len(slots_of(api, schedules[0])) + 2)
        time.sleep(1.02 - time.time() % 1)  # just as it fires
        beat.kill()
        beat.start()
    wait_for_slots(api, schedules[0], "started", len(slots_of(api, schedules[0])) + 2)

    for workflow, schedule in zip(workflows, schedules, strict=True):
        assert_one_run_for_each_second(api, workflow, pause(api, schedule))


@pytest.mark.full
def test_a_restart_loses_and_repeats_no_slot(install):
    xgen = install()
    api = xgen.client()
    workflow = api.publish(greeting())
    schedule = api.call("POST", f"/workflows/{workflow}/schedules", {"every": 1, "catch_up": "all"})
    count = len(wait_for_slots(api, schedule, "started", 2))

    xgen.restart()

    wait_for_slots(api, schedule, "started", count + 5)
    assert_one_run_for_each_second(api, workflow, pause(api, schedule))


@pytest.mark.full
def test_a_cron_schedule_fires_at_the_time_it_announced(api, add_schedule):
    schedule = add_schedule(api.publish(greeting()), cron="* * * * *", timezone="Europe/London")
    time.sleep(60 - time.time() % 60)

    assert wait_for_slots(api, schedule, "started")[0]["at"] == schedule["next_runs"][0]


@pytest.mark.profile("embedded")
def test_a_scheduled_run_tells_the_time_in_its_schedules_zone(api, add_schedule):
    workflow = api.publish(Flow().output(now="{{ now() }}"))
    schedule = add_schedule(workflow, every=1, timezone="Pacific/Honolulu")
    fired = wait_for_slots(api, schedule, "started")[0]["run"]
    pause(api, schedule)

    runs = [fired, api.call("POST", f"/schedules/{schedule['id']}/run"), api.start(workflow)]

    assert [api.wait(run)["outputs"]["now"][-6:] for run in runs] == ["-10:00", "-10:00", "+09:00"]
