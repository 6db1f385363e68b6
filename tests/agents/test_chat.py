import threading

import pytest

from apps.common.ids import new_id
from tests.agents.model_server import MODEL, Fail, Say
from tests.agents.test_agent import doubler
from tests.harness import Flow

embedded = pytest.mark.profile("embedded")

COUNT_CHECKPOINTS = """
import asyncio
from apps.agents.agent import checkpoints
from apps.agents.hooks import forget_what_outlived_its_run
from apps.agents.models import Conversation
from apps.workflows.runtime.removal import delete_runs

async def threads():
    await forget_what_outlived_its_run()
    async with checkpoints.checkpointer() as saver:
        found = {one.config["configurable"]["thread_id"] async for one in saver.alist(None)}
    await checkpoints.close()
    return len(found)

delete_runs(%r)
print(asyncio.run(threads()), Conversation.objects.count())
"""


def chat(connection, node="llm.prompt", **params):
    flow = Flow(message="text").add("reply", node, connection=connection, prompt="{{ start.message }}", **params)
    return {**flow.output(answer="{{ reply.text }}"), "name": f"Chat {new_id()}", "settings": {"chat": True}}


def send(api, workflow, message, conversation="c1", **more):
    return api.call("POST", f"/workflows/{workflow}/chat", {"message": message, "conversation": conversation, **more})


def say(api, *arguments, **more):
    return api.wait(send(api, *arguments, **more)["run"])


def test_a_message_returns_at_once_then_streams_and_can_be_fetched_later(api, model, connection):
    workflow = api.publish(chat(connection))
    model.script(Say(["안녕", "하세요"], hold=(hold := threading.Event())))

    sent = api.call("POST", f"/workflows/{workflow}/chat", {"message": "Hi"})
    events = []
    for event in api.events(sent["run"]):
        events.append(event)
        if event["data"].get("text") == "하세요":
            hold.set()

    assert {"stage", "delta", "done"} <= {event["event"] for event in events}
    [turn] = api.items(f"/workflows/{workflow}/conversations/{sent['conversation']}")
    assert (turn["run"], turn["message"], turn["answer"]) == (sent["run"], "Hi", "안녕하세요")
    assert [one["title"] for one in api.items(f"/workflows/{workflow}/conversations")] == ["Hi"]
    assert workflow in [one["id"] for one in api.items("/chats")]


@pytest.mark.parametrize("node", ["llm.prompt", "agent"])
def test_memory_keeps_the_last_exchanges_of_one_conversation_without_failed_ones(api, model, connection, node):
    workflow = api.publish(chat(connection, node, memory=2))
    for message in "abc":
        say(api, workflow, message)
    model.script(Fail(400))
    say(api, workflow, "lost")
    say(api, workflow, "elsewhere", "c2")
    assert model.requests[-1].turns == [("user", "elsewhere")]

    say(api, workflow, "d")
    assert [text for _, text in model.requests[-1].turns] == ["b", "You said: b", "c", "You said: c", "d"]

    api.call("DELETE", f"/workflows/{workflow}/conversations/c1")
    say(api, workflow, "anew")
    assert model.requests[-1].turns == [("user", "anew")]


@pytest.mark.parametrize("node", ["llm.prompt", "agent"])
def test_a_resumed_run_takes_the_place_of_its_failed_turn(api, model, connection, node):
    workflow = api.publish(chat(connection, node, memory=5))
    model.script(Fail(400))
    failed = say(api, workflow, "a")

    resumed, _ = (api.wait(api.call("POST", f"/runs/{failed['id']}/resume", {})) for _ in range(2))

    turns = api.items(f"/workflows/{workflow}/conversations/c1")
    assert [(turn["run"], turn["answer"]) for turn in turns] == [(resumed["id"], "You said: a")]
    say(api, workflow, "b")
    assert [text for _, text in model.requests[-1].turns] == ["a", "You said: a", "b"]


@embedded
def test_an_agent_remembers_what_its_tools_returned(api, model, connect):
    workflow = api.publish(chat(connect("anthropic"), "agent", tools=[doubler(api)]))
    model.script(Say(calls=[("double", {"argument_1": 4})]), Say("Done."))

    say(api, workflow, "Double 4")

    assert say(api, workflow, "What was it?")["status"] == "succeeded"
    assert model.requests[-1].results == ['{"twice":8}']


@embedded
@pytest.mark.parametrize("node", ["llm.prompt", "agent"])
def test_a_conversation_is_private_even_from_the_chats_author(xgen, model, connect, node):
    author, guest = (xgen.client(role, f"{role}-{new_id()}") for role in ("editor", "runner"))
    workflow = author.publish(chat(connect(client=author), node, memory=5))
    assert guest.post(f"/workflows/{workflow}/chat", json={"message": "Hi"}).status_code == 404
    author.call("PUT", f"/shares/workflow/{workflow}", {"shares": [{"user": None, "level": "use"}]})

    run = say(guest, workflow, "My secret")

    assert run["status"] == "succeeded"
    assert author.items(f"/workflows/{workflow}/conversations") == []
    assert author.items(f"/workflows/{workflow}/conversations/c1") == []
    assert author.get(f"/runs/{run['id']}").status_code == 404
    say(author, workflow, "Same id")
    assert model.requests[-1].turns == [("user", "Same id")]
    assert guest.post(f"/workflows/{workflow}/chat", json={"message": "Hi", "draft": True}).status_code == 403


@embedded
def test_a_repeated_request_is_one_message(api, model, connection):
    path = f"/workflows/{api.publish(chat(connection))}/chat"

    first, second = (api.post(path, json={"message": "Hi"}, headers={"Idempotency-Key": "k"}).json() for _ in range(2))

    assert first == second


@embedded
def test_the_draft_can_be_talked_to_and_is_not_listed(api, connection):
    workflow = api.create(chat(connection))

    assert say(api, workflow, "Hi", draft=True)["outputs"] == {"answer": "You said: Hi"}
    assert api.items(f"/workflows/{workflow}/conversations") == []


@embedded
@pytest.mark.parametrize(
    ("flow", "code"), [(Flow(message="text"), "chat.off"), ({**Flow(), "settings": {"chat": True}}, "chat.no_input")]
)
def test_a_workflow_that_is_no_chat_says_what_it_lacks(api, flow, code):
    assert api.post(f"/workflows/{api.publish(flow)}/chat", json={"message": "Hi"}).json()["error"]["code"] == code


@pytest.mark.full
def test_checkpoints_and_conversations_go_with_their_runs(install, model):
    xgen = install("web", "worker")
    api = xgen.client()
    api.call("POST", "/connections", model.connection(default_model=MODEL))
    workflow = api.publish(chat("model", "agent"))
    runs = [say(api, workflow, "Hi", conversation)["id"] for conversation in "aaab"]

    assert xgen.python(COUNT_CHECKPOINTS % runs[3:]).split() == ["2", "1"]


@embedded
def test_a_long_answer_ends_on_the_websocket(api, model, connection):
    model.script(Say(["가" * 50_000]))

    *_, done = api.socket_events(send(api, api.publish(chat(connection)), "Hi")["run"])

    assert done["data"]["outputs"] == {"answer": "가" * 50_000}
