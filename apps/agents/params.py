from typing import Annotated, Any

from pydantic import BeforeValidator

from apps.workflows.sdk import Effect, File, NodeParams, param

MODEL_KINDS = ["openai", "anthropic", "gemini"]
MODEL_NODE: dict[str, Any] = {"category": "models", "effect": Effect.READ}


def _listed(value: Any) -> list[Any]:
    """An optional file input that was left empty is passed over."""
    return [item for item in (value if isinstance(value, list) else [value]) if item]


Images = Annotated[list[File], BeforeValidator(_listed)]


def instructions_param(**more: Any) -> Any:
    return param(("Instructions", "지침"), "", widget="textarea", **more)


def images_param() -> Any:
    return param(
        ("Images", "이미지"),
        [],
        widget="expression",
        advanced=True,
        help=("A file or a list of files: PNG, JPEG, GIF or WebP.", "파일 또는 파일 목록입니다(PNG, JPEG, GIF, WebP)."),
    )


class ModelParams(NodeParams):
    """What every model node asks."""

    connection: str = param(
        ("Connection", "연결"),
        "",
        widget="connection",
        options={"kinds": MODEL_KINDS},
        help=("May stay empty while you have only one model connection.", "모델 연결이 하나뿐이면 비워 두어도 됩니다."),
    )
    model: str = param(("Model", "모델"), "", widget="model", max_length=200)
    temperature: float | None = param(
        ("Temperature", "온도"),
        None,
        ge=0,
        le=2,
        advanced=True,
        help=(
            "Lower gives steadier answers. Some models refuse it.",
            "낮을수록 답이 일정합니다. 지원하지 않는 모델도 있습니다.",
        ),
    )
    max_tokens: int | None = param(("Longest answer, in tokens", "답변 최대 토큰 수"), None, ge=1, advanced=True)
