from functools import partial

from benchmarks.harness import Bench, Flow

PASSWORD = "a password for the benchmark"
LARGE_TEAM = """
from apps.accounts.models import AuditEntry, User
User.objects.bulk_create(User(username=f"person{n}") for n in range(2000))
actions = ["workflow.share", *["user.login"] * 499_999]
AuditEntry.objects.bulk_create(AuditEntry(actor=f"person{n % 2000}", action=name) for n, name in enumerate(actions))
"""
SHARE_MANY = """
from apps.accounts.models import Share, User
from apps.workflows.models import Workflow
first, runner = Workflow.objects.get(), User.objects.get(username="runner")
fields = {"owner": first.owner, "draft": first.draft, "published": first.published}
copies = Workflow.objects.bulk_create(Workflow(name=f"copy {n}", **fields) for n in range(10_000))
Share.objects.bulk_create(Share(kind="workflow", object_id=w.pk, user=runner, level="use") for w in [first, *copies])
"""


def bench_signing_in(bench: Bench) -> None:
    name, visitor = bench.api.username, bench.xgen.stranger()
    bench.xgen.cli("user", "password", name, input=PASSWORD)
    visitor.get("/auth/me")
    bench.time(
        "sign in, which is mostly the password's hash",
        lambda: visitor.post(
            "/auth/login",
            json={"username": name, "password": PASSWORD},
            headers={"X-CSRFToken": visitor.cookies["csrftoken"]},
        ),
        check=lambda answer: answer.json()["user"]["username"] == name,
    )


def bench_sharing(bench: Bench) -> None:
    workflow, runner = bench.api.publish(Flow().output(n=1)), bench.xgen.client("runner")
    bench.xgen.python(SHARE_MANY)
    bench.time(
        "open a workflow's form, as a runner with 10,000 shares",
        lambda: runner.get(f"/workflows/{workflow}/form"),
        check=lambda answer: answer.is_success,
        repeat=20,
    )


def bench_team_and_audit_log(bench: Bench) -> None:
    api = bench.api
    bench.xgen.python(LARGE_TEAM)
    for name, path, query, count in [
        ("the team, 2,000 people", "/team", {}, 2001),
        ("the audit log, 500,000 entries", "/audit", {}, 100),
        ("  of one person", "/audit", {"actor": "person7"}, 100),
        ("  of an action that is rare", "/audit", {"action": ".share"}, 1),
    ]:
        bench.time(
            name,
            partial(api.call, "GET", path, **query),
            check=lambda page: len(page["items"]) == count,  # noqa: B023
        )
