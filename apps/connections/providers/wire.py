"""What is said to a model and what comes back, in no provider's format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from apps.common import exact_json


class Image(TypedDict):
    media_type: str
    base64: str


class ToolCall(TypedDict):
    id: str
    name: str
    arguments: str  # as the model wrote them, which may not be JSON


class Message(TypedDict):
    """Plain data, so that it can be stored in steps and checkpoints."""

    role: Literal["user", "assistant", "tool"]
    text: str
    images: NotRequired[list[Image]]
    calls: NotRequired[list[ToolCall]]
    signed: NotRequired[list[dict[str, Any]]]  # reasoning that the provider wants back, unchanged, with the results
    answers: NotRequired[ToolCall]  # the call that a tool's message answers
    failed: NotRequired[bool]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Request:
    model: str
    messages: Sequence[Message]
    system: str = ""
    tools: Sequence[Tool] = ()
    schema: Mapping[str, Any] | None = None  # of the answer
    temperature: float | None = None
    max_tokens: int | None = None


@dataclass
class Reply:
    """Filled as the stream arrives, so that what a failed call cost is still known."""

    pieces: list[str] = field(default_factory=list)
    calls: dict[int, ToolCall] = field(default_factory=dict)
    signed: dict[int, dict[str, Any]] = field(default_factory=dict)
    input_tokens: int = 0
    output_tokens: int = 0
    began: bool = False
    ending: Literal["complete", "truncated", "refused"] | None = None
    reason: str = ""
    opening: str | None = ""  # held back while it may be reasoning, and None once the answer has begun

    @property
    def text(self) -> str:
        return "".join(self.pieces)


class Wire(Protocol):
    """One provider's format. Paths are relative to the connection's base URL."""

    def headers(self, api_key: str, base_url: str) -> dict[str, str]: ...

    def path(self, model: str) -> str: ...

    def body(self, request: Request, base_url: str) -> dict[str, Any]: ...

    def read(self, event: dict[str, Any], reply: Reply) -> str:
        """Add one event to the reply, and return the text that it adds to the answer."""

    def models_path(self, cursor: str) -> str: ...

    def models_in(self, listing: dict[str, Any]) -> tuple[list[str], str | None]:
        """One page's names, and the next page's cursor."""


def without_empty(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value or value == 0}


def arguments_of(call: ToolCall) -> dict[str, Any] | None:
    """None unless the model wrote a JSON object. A tool without arguments may get no text at all."""
    try:
        arguments = exact_json.loads(call["arguments"].strip() or "{}")
    except exact_json.DecodeError:
        return None
    return arguments if isinstance(arguments, dict) else None
