"""Each published workflow as a tool."""

from typing import Any

from mcp.types import Tool
from pydantic import Field

from apps.accounts.access import permitted
from apps.accounts.models import User
from apps.common.api import Body
from apps.common.db import db
from apps.mcp_nodes.argument_names import with_aliases, with_real_names
from apps.mcp_nodes.endpoint.calls import Builtin, Call
from apps.mcp_nodes.input_schema import input_schema
from apps.workflows.models import Workflow
from apps.workflows.runtime.following import wait_for_run
from apps.workflows.runtime.plans import target_of
from apps.workflows.runtime.submission import published, start_run
from apps.workflows.runtime.visibility import fetch_run

PREFIX = "workflow_"  # and the id, so that a tool's name outlives a renaming
WAIT_SECONDS = 50  # clients commonly give up after 60


def workflow_tools(user: User) -> list[Tool]:
    usable = permitted(user, "use", Workflow).filter(published__isnull=False, temporary=False)
    targets = [target_of(version) for version in usable.order_by("pk").values_list("published_id", flat=True)]
    return [
        Tool(
            name=PREFIX + target.workflow_id,
            title=target.name,
            # Many clients show a model only the name and the description.
            description=f"Run the workflow “{target.name}”. {target.plan.document.description}".strip(),
            input_schema=with_aliases(input_schema(target.inputs)),
        )
        for target in targets
    ]


async def run_workflow(tool_name: str, call: Call) -> dict[str, Any]:
    target = await published(call.user.pk, tool_name.removeprefix(PREFIX))
    run = await start_run(
        call.user,
        target.workflow_id,
        with_real_names(input_schema(target.inputs), call.arguments),
        trigger="mcp",
        interaction_id=call.interaction_id,
        wait=WAIT_SECONDS,
    )
    return _answer(run)


class RunQuery(Body):
    id: str = Field(pattern=r"^[0-9a-f]{32}$")
    wait: int = Field(default=WAIT_SECONDS, ge=0, le=WAIT_SECONDS, description="Seconds to wait for its end.")


async def _get_run(call: Call) -> dict[str, Any]:
    query = call.parsed(RunQuery)
    await db(fetch_run, call.user, query.id)
    return _answer(await wait_for_run(query.id, query.wait))


def _answer(run: dict[str, Any]) -> dict[str, Any]:
    answer = {name: run[name] for name in ("id", "status", "outputs", "error")}
    if run["status"] in ("queued", "running", "waiting"):
        answer["hint"] = "It has not ended yet. Call get_run with this id; do not start it again."
    return answer


BUILTINS = [
    Builtin("get_run", "Get a run", "The status and outputs of a run.", RunQuery.model_json_schema(), _get_run),
]
