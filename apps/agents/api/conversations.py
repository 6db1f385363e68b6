"""Each user's own conversations. Another user's id names nothing, since ids are scoped to the caller."""

from typing import Any

from django.db import transaction
from ninja import Query
from pydantic import BaseModel, Field

from apps.accounts.access import fetch
from apps.accounts.authentication import Request
from apps.agents.history import MESSAGE_INPUT, interaction_id, split_answer
from apps.agents.models import AgentThread, Conversation, Turn
from apps.common.api import Page, Router
from apps.common.clock import iso
from apps.workflows.api.schemas import Problem, RunStatus
from apps.workflows.models import Workflow

router = Router()

PAGE = 50


class ConversationOut(BaseModel):
    id: str
    title: str
    updated_at: str


class TurnOut(BaseModel):
    run: str
    message: str
    status: RunStatus
    answer: str | None
    extras: dict[str, Any] = Field(description="The run's other outputs, such as `citations`.")
    error: Problem | None


@router.get("/workflows/{id}/conversations", response=Page[ConversationOut])
def list_conversations(request: Request, id: str, cursor: Query[float | None] = None) -> Page[ConversationOut]:
    """Newest first."""
    workflow = fetch(request.auth, "use", Workflow, pk=id)
    own = Conversation.objects.filter(user=request.auth, workflow=workflow, draft=False).order_by("-updated_at")
    rows = list((own.filter(updated_at__lt=cursor) if cursor else own)[: PAGE + 1])
    return Page(
        items=[ConversationOut(id=row.name, title=row.title, updated_at=iso(row.updated_at)) for row in rows[:PAGE]],
        next=repr(rows[PAGE - 1].updated_at) if len(rows) > PAGE else None,
    )


@router.get("/workflows/{id}/conversations/{conversation}", response=Page[TurnOut])
def list_turns(request: Request, id: str, conversation: str, cursor: str = "") -> Page[TurnOut]:
    """Its messages and their answers, newest first. One that has not begun is empty."""
    fetch(request.auth, "use", Workflow, pk=id)
    turns = Turn.objects.filter(conversation=interaction_id(request.auth.pk, id, conversation)).order_by("-run_id")
    runs = [turn.run for turn in (turns.filter(run__lt=cursor) if cursor else turns).select_related("run")[: PAGE + 1]]
    items = []
    for run in runs[:PAGE]:
        answer, extras = split_answer(run.outputs)
        facts = {"run": run.id, "message": run.inputs[MESSAGE_INPUT], "status": run.status, "error": run.error}
        items.append(TurnOut(**facts, answer=answer, extras=extras))
    return Page(items=items, next=runs[PAGE - 1].id if len(runs) > PAGE else None)


@router.delete("/workflows/{id}/conversations/{conversation}", response={204: None})
def delete_conversation(request: Request, id: str, conversation: str) -> None:
    """Models and agents forget it. Its runs stay in your history until they expire."""
    interaction = interaction_id(request.auth.pk, id, conversation)
    with transaction.atomic():
        Conversation.objects.filter(id=interaction).delete()
        AgentThread.objects.filter(interaction=interaction).update(interaction="")
