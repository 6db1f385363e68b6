from typing import ClassVar

from apps.common.forms import param
from apps.connections.kinds import WebAddress, kind
from apps.connections.providers import anthropic, gemini, openai
from apps.connections.providers.settings import ModelSettings
from apps.connections.providers.wire import Wire

ADDRESS = ("Base URL", "기본 URL")


@kind(
    "openai",
    title=("OpenAI or compatible", "OpenAI 및 호환 서버"),
    icon="brand-openai",
    category="model",
    ko="OpenAI, 또는 vLLM, Ollama, llama.cpp처럼 같은 API를 제공하는 서버입니다.",
)
class OpenAI(ModelSettings):
    """OpenAI, or any server with its API, such as vLLM, Ollama and llama.cpp."""

    wire: ClassVar[Wire] = openai
    base_url: WebAddress = param(
        ADDRESS,
        "https://api.openai.com/v1",
        help=("For Ollama: http://localhost:11434/v1", "Ollama의 경우: http://localhost:11434/v1"),
    )


@kind(
    "anthropic",
    title=("Anthropic", "Anthropic"),
    icon="sparkles",
    category="model",
    ko="Anthropic의 Claude 모델입니다.",
)
class Anthropic(ModelSettings):
    """Anthropic's Claude models."""

    wire: ClassVar[Wire] = anthropic
    base_url: WebAddress = param(ADDRESS, "https://api.anthropic.com/v1", advanced=True)


@kind("gemini", title=("Gemini", "Gemini"), icon="brand-google", category="model", ko="Google의 Gemini 모델입니다.")
class Gemini(ModelSettings):
    """Google's Gemini models."""

    wire: ClassVar[Wire] = gemini
    base_url: WebAddress = param(ADDRESS, "https://generativelanguage.googleapis.com/v1beta", advanced=True)
