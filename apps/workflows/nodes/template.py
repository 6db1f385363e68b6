from apps.workflows.sdk import Context, NodeOutputs, NodeParams, node, param


class Params(NodeParams):
    text: str = param(("Text", "텍스트"), widget="textarea")


class Outputs(NodeOutputs):
    text: str


@node(
    "template",
    title=("Text template", "텍스트 템플릿"),
    ko="앞 노드의 값을 넣어 텍스트를 만듭니다.",
    category="data",
    icon="template",
    keywords=("format", "message", "string", "concatenate", "문장", "문자열", "메시지"),
    summary=("text",),
    timeout=None,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Write text with values from earlier nodes in it."""
    return Outputs(text=params.text)
