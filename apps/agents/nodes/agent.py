from typing import Any

from apps.agents.agent.sources import gather_tools
from apps.agents.agent.tool_params import ToolSource, check_tools, effect_of_tools
from apps.agents.history import memory_param
from apps.agents.images import user_message
from apps.agents.model import Model
from apps.agents.params import Images, ModelParams, images_param, instructions_param
from apps.common.lazy import load
from apps.workflows.sdk import Context, NodeOutputs, node, param


class Params(ModelParams):
    prompt: str = param(("Task", "작업"), widget="textarea", min_length=1)
    instructions: str = instructions_param()
    tools: list[ToolSource] = param(("Tools", "도구"), [], widget="tools", embed="off")
    max_steps: int = param(
        ("Step limit", "단계 한도"),
        10,
        ge=1,
        le=200,
        advanced=True,
        help=(
            "How often the model may be asked before it must answer.",
            "답하기까지 모델을 호출할 수 있는 횟수입니다.",
        ),
    )
    approvers: list[str] = param(
        ("Approvers", "승인자"),
        [],
        widget="users",
        advanced=True,
        help=("By default, whoever started the run.", "비우면 실행을 시작한 사람입니다."),
    )
    memory: int = memory_param(10)
    images: Images = images_param()


class Outputs(NodeOutputs):
    text: str
    calls: list[dict[str, Any]]


@node(
    "agent",
    title=("Agent", "에이전트"),
    ko="모델이 검색, MCP 도구, 표, 다른 워크플로를 스스로 골라 쓰며 작업을 끝냅니다.",
    category="models",
    icon="robot",
    keywords=("llm", "ai", "langgraph", "tools", "react", "assistant", "도구", "비서"),
    summary=("prompt",),
    effect=effect_of_tools,
    batch=True,
    check=check_tools,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Let a model work on a task with search, MCP tools, tables and other workflows, until it has an answer."""
    model = await Model.open(params, ctx)
    await load("apps.agents.agent.graph")
    from apps.agents.agent.actions import Agent
    from apps.agents.agent.graph import converse

    tools = await gather_tools(params.tools, ctx)
    agent = Agent(ctx, model, params.instructions, tools, params.max_steps, params.approvers)
    messages = await converse(agent, await user_message(ctx, params.prompt, params.images), params.memory)
    calls = [
        {"tool": call["name"], "arguments": agent.arguments(call), "failed": message["failed"]}
        for message in messages
        if (call := message.get("answers"))
    ]
    return Outputs(text=messages[-1]["text"], calls=calls)
