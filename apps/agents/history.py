"""What was said earlier in a chat."""

from typing import Any

from apps.agents.digests import digest
from apps.agents.models import Turn
from apps.common.db import db
from apps.connections.providers.wire import Message
from apps.workflows.models import Run
from apps.workflows.sdk import Context, param

MESSAGE_INPUT = "message"
ANSWER_OUTPUT = "answer"


def memory_param(default: int) -> Any:
    return param(
        ("Earlier exchanges to remember", "기억할 이전 대화 수"),
        default,
        ge=0,
        le=200,
        advanced=True,
        help=(
            "In a chat, how many earlier messages and answers it sees.",
            "채팅에서 함께 보여 줄 이전 질문과 답변의 수입니다.",
        ),
    )


def interaction_id(user_id: int, workflow_id: str, conversation: str) -> str:
    return digest(user_id, workflow_id, conversation)


def split_answer(outputs: dict[str, Any] | None) -> tuple[str | None, dict[str, Any]]:
    """A chat's answer, which is the output `answer` or else the first text, and its other outputs."""
    texts = {name: value for name, value in (outputs or {}).items() if isinstance(value, str)}
    chosen = ANSWER_OUTPUT if ANSWER_OUTPUT in texts else next(iter(texts), "")
    return texts.get(chosen), {name: value for name, value in (outputs or {}).items() if name != chosen}


async def earlier_messages(ctx: Context, exchanges: int) -> list[Message]:
    if not exchanges or ctx.interaction_id == ctx.run_id:
        return []
    turns = Turn.objects.filter(
        conversation=ctx.interaction_id, conversation__user=ctx.caller_id, run__status=Run.Status.SUCCEEDED
    )
    latest = turns.order_by("-run_id").values_list("run__inputs", "run__outputs")[:exchanges]
    messages: list[Message] = []
    for inputs, outputs in reversed(await db(list, latest)):
        if answer := split_answer(outputs)[0]:
            messages += [{"role": "user", "text": inputs[MESSAGE_INPUT]}, {"role": "assistant", "text": answer}]
    return messages
