import pytest

from devtools.history import DAY, add_history
from tests.harness import Flow
from tests.ops.conftest import panel


@pytest.fixture(scope="module")
def small(install_for_module):
    return install_for_module("web", "worker", env={"XGEN_RETENTION_STEPS": 1000, "XGEN_RETENTION_GB": 2500 / 2**30})


@pytest.fixture
def admin(small):
    yield small.client()
    for workflow in small.client().items("/workflows"):
        small.client().call("DELETE", f"/workflows/{workflow['id']}")


def flow(**settings):
    return Flow().output(ok=True) | {"settings": settings}


def runs_of(xgen, workflow):
    return [run for (run,) in xgen.sql(f"select id from workflows_run where workflow_id = '{workflow}' order by id")]


def give_file(xgen, run):
    """Make a run the only user of a stored file of 1,000 bytes, and return the file's path."""
    blob = xgen.client().upload("made.txt", "x" * 1000)
    xgen.sql(f"update workflows_blob set kept = false, created_at = '2020-01-01 00:00:00' where id = '{blob}'")
    xgen.sql(f"insert into workflows_blobuse (run_id, blob_id) values ('{run}', '{blob}')")
    [path] = xgen.home.glob(f"blobs/*/{blob}")
    return path


def test_runs_go_by_age_with_their_steps_and_files(small, admin):
    ordinary, audited, brief = (admin.publish(flow(retention_days=days)) for days in (None, 3650, 2))
    add_history(small, [ordinary, audited, brief], 30, days=120, until_days=100)
    add_history(small, [ordinary, brief], 10, days=80, until_days=3)
    fresh = admin.run(brief)["id"]
    old, *_, recent = runs_of(small, ordinary)
    expired_file, live_file = give_file(small, old), give_file(small, recent)

    outcome = admin.call("POST", "/ops/retention")

    assert (outcome["expired"], outcome["evicted"]) == (25, 0)
    assert [len(runs_of(small, ordinary)), len(runs_of(small, audited)), runs_of(small, brief)] == [5, 10, [fresh]]
    assert small.sql("select count(*) from workflows_step where run_id not in (select id from workflows_run)") == [(0,)]
    assert (expired_file.exists(), live_file.exists()) == (False, True)
    assert "Last removed for age 25" in panel(admin, "retention")
    periods = [admin.call("GET", "/retention", workflow=workflow) for workflow in ("", ordinary, audited)]
    assert periods == [{"days": 90, "own": False}] * 2 + [{"days": 3650, "own": True}]


def test_a_longer_period_counts_before_it_is_published_and_a_shorter_one_does_not(admin):
    workflow = admin.publish(flow(retention_days=100))

    def period_with_draft(revision, days):
        admin.call("PUT", f"/workflows/{workflow}", {"revision": revision, "document": flow(retention_days=days)})
        return admin.call("GET", "/retention", workflow=workflow)["days"]

    assert [period_with_draft(*edit) for edit in enumerate([3650, 2, None], 1)] == [3650, 100, 100]


def test_waiting_runs_stay_with_the_runs_they_resume(small, admin):
    workflow = admin.publish(flow())
    add_history(small, [workflow], 4, days=200, until_days=100)
    source, waiting, just_ended, _ = runs_of(small, workflow)
    resumes = f'{{"reuse": ["{source}"]}}'
    small.sql(f"update workflows_run set status = 'waiting', options = '{resumes}' where id = '{waiting}'")
    small.sql(f"update workflows_run set ended_at = ended_at + {140 * DAY} where id = '{just_ended}'")

    admin.call("POST", "/ops/retention")

    assert runs_of(small, workflow) == [source, waiting, just_ended]


def test_the_oldest_runs_go_when_there_are_too_many_steps(small, admin):
    ordinary, audited = admin.publish(flow()), admin.publish(flow(retention_days=365))
    add_history(small, [audited], 100, days=60, until_days=50)
    add_history(small, [ordinary], 430, days=40, until_days=1)
    before = runs_of(small, ordinary)

    outcome = admin.call("POST", "/ops/retention")

    assert 940 <= outcome["steps"] <= 1000
    assert runs_of(small, ordinary) == before[outcome["evicted"] :]
    assert len(runs_of(small, audited)) == 100


def test_the_oldest_runs_with_files_go_when_files_take_too_much_room(small, admin):
    workflow = admin.publish(flow())
    add_history(small, [workflow], 4, days=5, until_days=1)
    without_file, *with_files = runs_of(small, workflow)
    files = [give_file(small, run) for run in with_files]

    assert admin.call("POST", "/ops/retention")["bytes"] == 2000
    assert [path.exists() for path in files] == [False, True, True]
    assert runs_of(small, workflow) == [without_file, *with_files[1:]]


def test_other_apps_clean_up_with_it(small, admin):
    workflow = admin.publish(flow())
    schedule = admin.call("POST", f"/workflows/{workflow}/schedules", {"cron": "@yearly"})["id"]
    for at in (1_000_000, 4_000_000_000):
        small.sql(f"insert into schedules_slot (schedule_id, at, state) values ('{schedule}', {at}, 'missed')")

    admin.call("POST", "/ops/retention")

    assert small.sql("select at from schedules_slot") == [(4_000_000_000,)]
