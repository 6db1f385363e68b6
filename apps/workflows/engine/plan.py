"""A workflow made ready to run. Plans are shared between runs and never change."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from apps.common.errors import UserError
from apps.workflows.engine.document import Document, Node, Retry
from apps.workflows.engine.parameters import Parameters
from apps.workflows.sdk import Effect, NodeSpec

ERROR_PORT = "error"


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


class Link(NamedTuple):
    source: "PlannedNode"
    target: "PlannedNode"
    port: str
    to_port: str | None


@dataclass(eq=False, repr=False)
class PlannedNode:
    id: str
    written: Node
    spec: NodeSpec
    parameters: Parameters
    effect: Effect
    ports: Sequence[str]
    outputs: Sequence[str] | None
    retry: Retry | None
    timeout: float | None
    definition: str  # a digest of what decides its result, its body included
    incoming: list[Link] = field(default_factory=list)
    outgoing: list[Link] = field(default_factory=list)
    body: list["PlannedNode"] = field(default_factory=list)  # in an order that follows the edges
    reads: Sequence[str] = ()
    secrets: Sequence[str] = ()  # the credentials typed into it, in all their forms
    catches: bool = False  # its error port is wired

    @property
    def changes_outside(self) -> bool:
        return self.effect.changes_outside or any(node.changes_outside for node in self.body)

    @property
    def asks_time(self) -> bool:
        return any(expression.asks_time for _, expression in self.parameters.expressions)


@dataclass
class Plan:
    document: Document
    nodes: dict[str, PlannedNode]
    top: list[PlannedNode]  # in an order that follows the edges
    problems: list[UserError]

    @property
    def start(self) -> PlannedNode | None:
        return next((node for node in self.top if node.spec.type == "start"), None)

    def outermost(self, node_id: str) -> PlannedNode:
        node = self.nodes[node_id]
        return self.outermost(node.written.parent) if node.written.parent else node

    def up_to(self, node_id: str) -> list[PlannedNode]:
        """The top-level nodes that must run for this one to."""
        wanted = {self.outermost(node_id)}
        for node in reversed(self.top):
            if node in wanted:
                wanted.update(link.source for link in node.incoming)
        return [node for node in self.top if node in wanted]

    def lineages(self) -> dict[str, str]:
        """For each node, a digest that changes when it or anything before it is edited."""
        found: dict[str, str] = {}

        def add(nodes: list[PlannedNode], seed: str) -> None:
            for node in nodes:
                before = digest(seed, *(found.get(link.source.id, "") + link.port for link in node.incoming))
                found[node.id] = digest(node.definition, before)
                add(node.body, before)

        add(self.top, "")
        return found
