import contextvars
import json
import logging
import time
from zoneinfo import ZoneInfo

import pytest

from apps.ops.activity import BARS, _bar_of_each_hour
from apps.ops.logs import JsonFormatter
from apps.workflows.runtime.worker import current_run
from devtools.history import add_history
from tests.harness import Flow, wait_until
from tests.ops.conftest import metrics, panel


def ended(api):
    figures = metrics(api)
    return [figures[f'xgen_runs_total{{status="{status}"}}'] for status in ("succeeded", "failed", "cancelled")]


def test_each_run_is_counted_once_whenever_it_ends(own):
    api = own.client()
    quick, slow = (api.publish(Flow(name).output(ok=True)) for name in ("Quick", "Slow <b>"))
    waiting = api.wait(api.start(Flow("Sign-off").add("ask", "approval", title="Send?")), "waiting")
    add_history(own, [quick, slow], 200, days=20, until_days=10)
    add_history(own, [quick], 50, days=0.5)
    own.web.restart()
    wait_until(lambda: ended(api) == [225, 25, 0], "the history to be counted")

    api.run(quick)
    api.call("POST", f"/runs/{waiting['id']}/cancel")

    assert ended(api) == [226, 25, 1]
    day, month = panel(api, "activity"), panel(api, "activity", period="month")
    assert "Runs 52 46 succeeded" in day and "Model spend 0.5000 5,000 tokens" in day and "Slow <b>" not in day
    assert "Runs 252" in month and "Failures 25 9.9% of runs" in month
    # Sign-off took as long as this test has, so it may stand anywhere among the slowest.
    assert month.index("Slow <b> 100 2 s 2 s") < month.index("Quick 151")
    assert "Share Quick 151 15 10% Slow <b> 100 10 10%" in month


@pytest.mark.full
def test_a_run_that_ends_after_the_tallies_passed_it_is_counted_then(own):
    api = own.client()
    workflow = api.publish(Flow().output(ok=True))
    add_history(own, [workflow], 1, days=3, until_days=2)
    own.sql(f"update workflows_run set status = 'waiting' where workflow_id = '{workflow}'")
    own.web.restart()
    wait_until(lambda: own.sql("select count(*) from ops_untalliedrun") != [(0,)], "the tallies to pass it")
    before = ended(api)
    assert metrics(api)['xgen_unfinished_runs{lane="batch",status="waiting"}'] == 1

    own.sql(f"update workflows_run set status = 'succeeded' where workflow_id = '{workflow}'")

    assert ended(api) == [before[0] + 1, *before[1:]]
    own.web.restart()
    wait_until(lambda: own.sql("select count(*) from ops_untalliedrun") == [(0,)], "it to be counted")
    assert ended(api) == [before[0] + 1, *before[1:]]


@pytest.mark.parametrize("zone", ["Asia/Seoul", "Asia/Kolkata", "America/Santiago", "Europe/London"])
@pytest.mark.parametrize("period", BARS)
def test_bars_cover_their_period_without_a_gap(period, zone):
    bar_of = _bar_of_each_hour(period, ZoneInfo(zone))

    assert len(set(bar_of.values())) == BARS[period][0]
    assert sorted(bar_of) == list(range(min(bar_of), max(bar_of) + 1, 3600))
    assert time.time() - max(bar_of) < 3700


def test_log_lines_are_json_with_the_run_in_hand():
    def line(run):
        current_run.set(run)
        return JsonFormatter().format(logging.makeLogRecord({"msg": "첫 줄\n%s", "args": ("둘째 줄",)}))

    within = contextvars.copy_context().run(line, "abc")
    assert "\n" not in within
    assert (json.loads(within)["run"], json.loads(within)["message"]) == ("abc", "첫 줄\n둘째 줄")
    assert "run" not in json.loads(contextvars.copy_context().run(line, None))


@pytest.mark.profile("cluster")
def test_queued_runs_and_overdue_schedules_show_while_nothing_serves_them(install):
    xgen = install("web")
    api = xgen.client()
    workflow = api.publish(Flow("Nightly").output(ok=True))
    api.start(workflow)
    schedule = api.call("POST", f"/workflows/{workflow}/schedules", {"cron": "* * * * *"})
    xgen.sql("update schedules_schedule set next_at = next_at - 600")

    assert "Batch 1" in panel(api, "queues") and "No worker is running" in panel(api, "queues")
    assert "Overdue 1" in panel(api, "schedules")
    assert api.items(f"/workflows/{workflow}/schedules")[0]["overdue"]
    figures = metrics(api)
    assert figures["xgen_overdue_schedules"] == 1 and figures['xgen_queue_oldest_wait_seconds{lane="batch"}'] > 0

    xgen.start("beat")

    wait_until(lambda: "Missed" in panel(api, "schedules"), "missed slots")
    assert "Overdue" not in panel(api, "schedules")
    assert sum(slot["state"] == "missed" for slot in api.items(f"/schedules/{schedule['id']}/slots")) >= 9
