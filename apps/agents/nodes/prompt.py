from typing import Any

from apps.agents.fields import AnswerField, check_fields, read_answer
from apps.agents.history import earlier_messages, memory_param
from apps.agents.images import user_message
from apps.agents.model import Model
from apps.agents.params import MODEL_NODE, Images, ModelParams, images_param, instructions_param
from apps.workflows.sdk import Context, NodeOutputs, node, param


class Params(ModelParams):
    prompt: str = param(("Prompt", "프롬프트"), widget="textarea", min_length=1)
    instructions: str = instructions_param(
        help=("The role, tone and rules that the model keeps to.", "모델이 지킬 역할, 말투, 규칙입니다.")
    )
    images: Images = images_param()
    fields: list[AnswerField] = param(
        ("Answer in fields", "필드로 답변받기"),
        [],
        advanced=True,
        help=(
            "The answer is checked against them, and given as “data”.",
            "답변을 이 필드로 검사해 “data”로 내보냅니다.",
        ),
    )
    memory: int = memory_param(0)
    keep_truncated: bool = param(("Keep an answer that was cut short", "잘린 답변도 사용"), False, advanced=True)


class Outputs(NodeOutputs):
    text: str
    data: dict[str, Any] | None
    truncated: bool


@node(
    "llm.prompt",
    title=("Ask a model", "모델에 질문"),
    ko="언어 모델에 프롬프트를 보내고 답변을 스트리밍합니다.",
    icon="sparkles",
    keywords=(
        "llm",
        "ai",
        "gpt",
        "claude",
        "gemini",
        "prompt",
        "summarise",
        "translate",
        "프롬프트",
        "요약",
        "번역",
        "생성",
    ),
    summary=("prompt",),
    check=check_fields,
    **MODEL_NODE,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Send a prompt to a language model, and stream its answer."""
    model = await Model.open(params, ctx)
    messages = [*await earlier_messages(ctx, params.memory), await user_message(ctx, params.prompt, params.images)]
    keep_truncated = params.keep_truncated and not params.fields
    reply = await model.ask(ctx, params.instructions, messages, fields=params.fields, keep_truncated=keep_truncated)
    data = read_answer(reply.text, params.fields) if params.fields else None
    return Outputs(text=reply.text, data=data, truncated=reply.ending == "truncated")
