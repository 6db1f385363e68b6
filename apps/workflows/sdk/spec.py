"""One declaration per node type."""

import builtins
import enum
import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args, get_type_hints

from pydantic import BaseModel

from apps.workflows.sdk.params import Text

RawParams = Mapping[str, Any]  # as written in the workflow file: unvalidated, and perhaps holding expressions
Category = Literal["flow", "data", "tables", "outside", "search", "models", "mcp"]
F = TypeVar("F", bound=Callable[..., Awaitable[Any]])

DEFAULT_TIMEOUT = 120.0


class Effect(enum.StrEnum):
    PURE = "pure"  # only computes, so it need not wait for its checkpoint
    READ = "read"  # slow, paid or outside, but changes nothing: safe to repeat
    IDEMPOTENT = "idempotent"  # changes something outside, and twice is the same as once
    UNSAFE = "unsafe"  # changes something outside, and must not happen twice

    @property
    def changes_outside(self) -> bool:
        return self in (Effect.IDEMPOTENT, Effect.UNSAFE)


@dataclass(frozen=True)
class Routed:
    """Outputs that leave by the given ports. Without it, they leave by `out`."""

    outputs: BaseModel | Mapping[str, Any]
    ports: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class NodeSpec:
    """A node type.

    Attributes:
        icon: a Tabler icon's name, such as "table".
        keywords: more words, in both languages, by which people search for it.
        summary: parameters whose values make the one line on the canvas.
        effect: fixed, or decided from the parameters. While they hold an expression, answer for the worst case.
        ports: outgoing ports. Every node also has `error`.
        port_titles: labels of its incoming and outgoing ports.
        gate: it chooses between its ports, as `if` does, so that going around it needs a join rule.
        in_ports: named incoming ports, such as a join's `left` and `right`.
        takes, gives: "table" if it needs, or makes, a table. The editor fades ports that do not fit.
        first_round: makes it a container. From whichever of its parameters' values are known, it gives what the body
            first sees as `{{ container.item }}` and the like.
        reads: ids of ancestors that it uses other than by an expression; see `Context.upstream`.
        reads_inputs: it uses the outputs of the nodes wired into it; see `Context.inputs`.
        output_names: its outputs, where they depend on the parameters.
        timeout: seconds a call may take. A `batch` node has no limit itself: its limit and retries go to each
            `Context.step`, and it is entered again after a crash.
        volatile: it cheaply reads something that changes between runs, so the editor never reuses its result.
        remote: it asks another system, whose answer may change. The editor asks again on each run, except one that
            stops at a chosen node. Model calls are neither: with the same inputs they are not paid for twice.
        may_hold_keys: parameters into which people type credentials. Those are kept out of steps and exports.
        check: further checks before the run, yielding a `UserError` with a `field` for each problem. It only parses.
    """

    type: str
    run: Callable[..., Awaitable[Any]]
    params: builtins.type[BaseModel]
    outputs: builtins.type[BaseModel] | None
    description: Text
    title: Text
    category: Category
    icon: str
    version: int = 1
    keywords: Sequence[str] = ()
    summary: Sequence[str] = ()
    effect: Effect | Callable[[RawParams], Effect] = Effect.PURE
    ports: Sequence[str] | Callable[[RawParams], Sequence[str]] = ("out",)
    port_titles: Mapping[str, Text] = field(default_factory=dict)
    gate: bool = False
    in_ports: Sequence[str] = ()
    takes: Literal["table"] | None = None
    gives: Literal["table"] | None = None
    first_round: Callable[[Mapping[str, Any]], Mapping[str, Any]] | None = None
    reads: Callable[[RawParams], Iterable[str]] | None = None
    reads_inputs: bool = False
    output_names: Callable[[RawParams], Sequence[str] | None] | None = None
    timeout: float | None = DEFAULT_TIMEOUT
    batch: bool = False
    volatile: bool = False
    remote: bool = False
    may_hold_keys: Sequence[str] = ()
    check: Callable[[RawParams], Iterable[Exception]] | None = None

    @property
    def loop_fields(self) -> Sequence[str]:
        return list(self.first_round({})) if self.first_round else ()

    def effect_for(self, params: RawParams) -> Effect:
        return self.effect(params) if callable(self.effect) else self.effect

    def ports_for(self, params: RawParams) -> Sequence[str]:
        return self.ports(params) if callable(self.ports) else self.ports

    def outputs_for(self, params: RawParams) -> Sequence[str] | None:
        """The names of its outputs, or None if they are known only when it runs."""
        if self.output_names:
            return self.output_names(params)
        return list(self.outputs.model_fields) if self.outputs else None


registry: dict[str, dict[int, NodeSpec]] = {}


def node(type_name: str, *, ko: str, outputs: type[BaseModel] | None = None, **declaration: Any) -> Callable[[F], F]:
    """Declare `async def run(params: Params, ctx: Context) -> Outputs` as a node type; see `NodeSpec`.

    The docstring's first paragraph describes it in English, and `ko` in Korean. Give `outputs` if it returns `Routed`.
    """

    def register(function: F) -> F:
        hints = get_type_hints(function)
        returned = (hints["return"], *get_args(hints["return"]))
        declared = next((hint for hint in returned if inspect.isclass(hint) and issubclass(hint, BaseModel)), None)
        english = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
        spec = NodeSpec(
            type=type_name,
            run=function,
            params=hints["params"],
            outputs=outputs or declared,
            description=(english, ko),
            **declaration,
        )
        registry.setdefault(type_name, {})[spec.version] = spec
        return function

    return register
