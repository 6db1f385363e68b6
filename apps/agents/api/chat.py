import time
from typing import Any

from django.db import transaction
from ninja import Status
from pydantic import BaseModel, Field

from apps.accounts.access import fetch, permitted
from apps.accounts.authentication import Request
from apps.agents.history import MESSAGE_INPUT, interaction_id
from apps.agents.models import Conversation, Turn
from apps.common.api import Body, Page, Router
from apps.common.db import db
from apps.common.errors import Conflict, Problems
from apps.common.ids import new_id
from apps.workflows.models import Workflow
from apps.workflows.runtime.plans import Target, draft_target
from apps.workflows.runtime.submission import Submission, checked_inputs, published

router = Router()


class ChatOut(BaseModel):
    id: str
    name: str
    description: str


class SendMessage(Body):
    message: str = Field(min_length=1, max_length=200_000)
    conversation: str = Field(
        default_factory=new_id,
        pattern=r"^[A-Za-z0-9][A-Za-z0-9_.:-]{0,99}$",
        description="Any id of your own. One that you have not used, or none, starts a conversation.",
    )
    inputs: dict[str, Any] = Field(default={}, description="The workflow's other inputs.")
    draft: bool = Field(default=False, description="Talk to the draft, as the editor does.")


class MessageSent(BaseModel):
    run: str
    conversation: str


@router.get("/chats", response=Page[ChatOut])
def list_chats(request: Request) -> Page[ChatOut]:
    """The published chats that you may use."""
    usable = permitted(request.auth, "use", Workflow).exclude(published=None).order_by("name")
    return Page(
        items=[
            ChatOut(id=workflow_id, name=document["name"], description=document.get("description", ""))
            for workflow_id, document in usable.values_list("id", "published__document").iterator()
            if document.get("settings", {}).get("chat")
        ]
    )


@router.post("/workflows/{id}/chat", response={202: MessageSent})
async def send_message(request: Request, id: str, body: SendMessage) -> Status[MessageSent]:
    """Returns at once. Follow the run's events for the answer, or fetch the run or the conversation later."""
    user = request.auth
    target = (
        await db(lambda: draft_target(fetch(user, "edit", Workflow, pk=id), user.pk))
        if body.draft
        else await published(user.pk, id)
    )
    _require_chat(target)
    inputs = await checked_inputs(target, user.pk, body.inputs | {MESSAGE_INPUT: body.message})
    interaction = interaction_id(user.pk, id, body.conversation)
    trigger, key = "editor" if body.draft else "chat", request.headers.get("Idempotency-Key")
    run = await Submission(target, user.pk, inputs, trigger, {"interaction_id": interaction}, key).submit()

    @transaction.atomic
    def record() -> str:
        if repeated := key and Turn.objects.filter(run=run["id"]).values_list("conversation__name", flat=True).first():
            return repeated
        if not Conversation.objects.filter(id=interaction).update(updated_at=time.time()):
            title = " ".join(body.message[:1000].replace("\0", "").split())[:100]
            facts = {"name": body.conversation, "title": title, "draft": body.draft, "updated_at": time.time()}
            new = Conversation(id=interaction, user=user, workflow_id=id, **facts)
            Conversation.objects.bulk_create([new], ignore_conflicts=True)
        Turn.objects.bulk_create([Turn(run_id=run["id"], conversation_id=interaction)], ignore_conflicts=True)
        return body.conversation

    return Status(202, MessageSent(run=run["id"], conversation=await db(record)))


def _require_chat(target: Target) -> None:
    if target.plan.problems:
        raise Problems(target.plan.problems)
    if not target.plan.document.settings.chat:
        raise Conflict(
            f"“{target.name}” is not a chat. Turn that on in its Chat panel, and publish it.",
            ko=f"“{target.name}”은(는) 채팅이 아닙니다. 채팅 패널에서 켠 뒤 게시하세요.",
            code="chat.off",
        )
    if not any((item.name, item.type) == (MESSAGE_INPUT, "text") for item in target.inputs):
        raise Conflict(
            f"A chat needs a text input named “{MESSAGE_INPUT}”. Add it to the start node.",
            ko=f"채팅에는 “{MESSAGE_INPUT}”라는 텍스트 입력이 필요합니다. 시작 노드에 추가하세요.",
            code="chat.no_input",
        )
