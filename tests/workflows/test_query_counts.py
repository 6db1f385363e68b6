"""Pages ask the database a fixed number of times, however much they list."""

import pytest
from django.db import connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext

from apps.accounts.models import User
from apps.common.db import db
from apps.workflows.api import approvals, runs, steps, workflows
from apps.workflows.models import Approval, Run, Step, Workflow
from tests.harness import Flow


def add_history(user, count):
    for _ in range(count):
        workflow = Workflow.objects.create(owner=user, name="Counted", draft=Flow())
        workflow.published = workflow.versions.create(number=1, revision=1, document=Flow(), author=user)
        workflow.save()
        run = Run.objects.create(
            workflow=workflow, version=workflow.published, caller=user, status="failed", inputs={}, options={}
        )
        Step.objects.bulk_create(Step(run=run, number=n, attempt=1, started_at=0) for n in range(1, count + 1))
        Approval.objects.create(run=run, request={"message": "", "details": None}).approvers.add(user)
    return run.pk


@pytest.mark.parametrize(
    ("view", "queries"),
    [(workflows.list_workflows, 3), (runs.list_runs, 3), (approvals.list_approvals, 2), (steps.list_steps, 3)],
)
async def test_a_list_takes_the_same_queries_for_one_item_as_for_twenty(view, queries):
    def counted():
        request = RequestFactory().get("/")
        request.auth = User.objects.create(username=f"counted-{view.__name__}", role="editor")
        for count in (1, 20):
            run_id = add_history(request.auth, count)
            with CaptureQueriesContext(connection) as captured:
                view(request, run_id) if view is steps.list_steps else view(request)
            yield len(captured)

    assert await db(lambda: list(counted())) == [queries, queries]
