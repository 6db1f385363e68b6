"""Think, act, think again. Importing this is slow."""

import operator
from dataclasses import dataclass
from typing import Annotated, Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from apps.agents.agent import threads
from apps.agents.agent.actions import Agent
from apps.agents.agent.checkpoints import checkpointer
from apps.connections.providers.wire import Message, ToolCall

NO_LIMIT = 10**9  # the agent counts its own steps


class State(TypedDict):
    earlier: list[Message]  # of this conversation
    messages: Annotated[list[Message], operator.add]


@dataclass
class Given:
    agent: Agent


async def think(state: State, runtime: Runtime[Given]) -> dict[str, Any]:
    return {"messages": [await runtime.context.agent.think(state["earlier"], state["messages"])]}


async def act(state: State, runtime: Runtime[Given]) -> dict[str, Any]:
    """One call at a time, so that a pause comes between two calls."""
    messages = state["messages"]
    return {"messages": [await runtime.context.agent.act(len(messages), unanswered(messages)[0], interrupt)]}


def unanswered(messages: list[Message]) -> list[ToolCall]:
    last = max(index for index, message in enumerate(messages) if message["role"] != "tool")
    return messages[last].get("calls", [])[len(messages) - last - 1 :]


def following(state: State) -> str:
    if unanswered(state["messages"]):
        return "act"
    return END if state["messages"][-1]["role"] == "assistant" else "think"


GRAPH = (
    StateGraph(State, context_schema=Given)
    .add_node(think)
    .add_node(act)
    .add_edge(START, "think")
    .add_conditional_edges("think", following, ["act", END])
    .add_conditional_edges("act", following, ["act", "think"])
    .compile()
)


async def converse(agent: Agent, question: Message, memory: int) -> list[Message]:
    """Run the agent to its answer, from its last checkpoint if it has one, and return what was said."""
    thread, before = await threads.begin(agent.ctx, agent.model.connection.kind, agent.digest(question))
    config: Any = {"configurable": {"thread_id": thread.id}, "recursion_limit": NO_LIMIT}
    async with checkpointer() as saver:
        graph = GRAPH.copy({"checkpointer": saver})
        start: Any = None
        if not await saver.aget_tuple(config):
            said = (await graph.aget_state({"configurable": {"thread_id": before}})).values if before and memory else {}
            earlier = threads.remembered([*said.get("earlier", ()), *said.get("messages", ())], memory)
            start = {"earlier": earlier, "messages": [question]}
        while True:
            # It checkpoints at a pause, a failure and the end. After a crash, the run's steps replay the rest.
            state = await graph.ainvoke(start, config, context=Given(agent), durability="exit")
            if "__interrupt__" not in state:
                break
            start = Command(resume=await agent.ask_person(state["__interrupt__"][0].value))
        await threads.forget(saver, await threads.finish(thread))
    return state["messages"]
