"""Which LangGraph thread is whose.

Each agent step has a thread of its own, which starts from the last finished one of its conversation. So two messages
at once cannot mix, and a failed one leaves nothing in memory.
"""

import time
from typing import Any

from apps.agents.models import AgentThread
from apps.common.db import db
from apps.connections.providers.wire import Message
from apps.workflows.models import Run
from apps.workflows.sdk import Context

KEPT = 2  # a message that began just now may still be reading the one before the last
REMEMBERED_RESULT = 4000  # characters of each earlier tool result


async def begin(ctx: Context, provider: str, task: str) -> tuple[AgentThread, str | None]:
    """This step's thread, and the id of the one that it follows. One provider cannot read another's tool calls.

    A resumed run takes over the unfinished thread of the same task, so that nobody approves a call twice.
    """
    step = f"{ctx.caller_id} {provider} {ctx.key}"

    def record() -> tuple[AgentThread, str | None]:
        alike = AgentThread.objects.filter(step=step, task=task)
        own = alike.filter(run_id=ctx.run_id)
        if not own and (source := Run.objects.values_list("options", flat=True).get(id=ctx.run_id).get("resumed_from")):
            alike.filter(run_id=source, finished_at=None).update(run_id=ctx.run_id, interaction=ctx.interaction_id)
        thread = own.all().first() or alike.create(
            run_id=ctx.run_id, interaction=ctx.interaction_id, step=step, task=task
        )
        return thread, next((other for other in _finished(thread) if other != thread.id), None)

    return await db(record)


async def finish(thread: AgentThread) -> list[str]:
    """Returns the threads that nothing will read again."""

    def record() -> list[str]:
        AgentThread.objects.filter(id=thread.id).update(finished_at=time.time())
        return _finished(thread)[KEPT:]

    return [thread.id] if thread.interaction == thread.run_id else await db(record)


def _finished(thread: AgentThread) -> list[str]:
    alike = AgentThread.objects.filter(interaction=thread.interaction, step=thread.step, finished_at__isnull=False)
    return list(alike.order_by("-finished_at").values_list("id", flat=True))


async def forget(saver: Any, ids: list[str]) -> None:
    for thread_id in ids:
        await saver.adelete_thread(thread_id)
    if ids:
        await db(AgentThread.objects.filter(id__in=ids).delete)


def remembered(messages: list[Message], exchanges: int) -> list[Message]:
    """The last whole exchanges, without their bulk."""
    starts = [index for index, message in enumerate(messages) if message["role"] == "user"][-exchanges:]
    kept: list[Message] = [{**message, "images": []} for message in messages[starts[0] :]] if starts else []
    for message in kept:
        if message["role"] == "tool" and len(message["text"]) > REMEMBERED_RESULT:
            message["text"] = f"{message['text'][:REMEMBERED_RESULT]}\n[cut: call the tool again for the rest]"
    return kept
