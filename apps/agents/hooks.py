from django.db.models import Exists, OuterRef

from apps.agents.agent import threads
from apps.agents.model import only_connection
from apps.agents.models import AgentThread, Conversation, Turn
from apps.agents.params import MODEL_KINDS
from apps.common.db import db
from apps.common.hooks import cleanup, name_checks, resumptions
from apps.common.lazy import load
from apps.workflows.models import Run

BATCH = 500

name_checks["empty connection"] = lambda user_id, _, options: (
    options.get("kinds") == MODEL_KINDS and only_connection(user_id)
)


@resumptions.append
def replace_turn(user_id: int, run_id: str, resumed_id: str) -> None:
    """A run that somebody else resumes is theirs, and stays out of the conversation."""
    Turn.objects.filter(run=run_id, conversation__user=user_id).update(run=resumed_id)


@cleanup
async def forget_what_outlived_its_run() -> None:
    while lost := await db(without_run, Turn):
        await db(Turn.objects.filter(pk__in=lost).delete)
    await db(Conversation.objects.filter(~Exists(Turn.objects.filter(conversation=OuterRef("pk")))).delete)
    while lost := await db(without_run, AgentThread):
        async with (await load("apps.agents.agent.checkpoints")).checkpointer() as saver:
            await threads.forget(saver, lost)


def without_run(model: type[Turn | AgentThread]) -> list[str]:
    lost = model.objects.filter(~Exists(Run.objects.filter(id=OuterRef("run_id"))))
    return list(lost.values_list("pk", flat=True)[:BATCH])
