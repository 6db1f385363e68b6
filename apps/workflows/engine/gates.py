"""An outside effect must not run by accident when a gate before it has said no."""

from collections.abc import Iterator

from apps.common.errors import UserError
from apps.workflows.engine.plan import PlannedNode


def gate_problems(nodes: list[PlannedNode]) -> Iterator[tuple[str, UserError]]:
    """`nodes` are siblings in order. The problem goes on the node where the edge around the gate comes in."""
    effects = {node for node in nodes if node.changes_outside}
    reported: set[PlannedNode] = set()
    for position, gate in enumerate(nodes):
        yield from gate_problems(gate.body)
        if not (gate.spec.gate and effects):
            continue
        for port in gate.ports:
            for join, effect in _bypasses(gate, port, nodes[position + 1 :], effects):
                if join not in reported:
                    reported.add(join)
                    yield join.id, _problem(gate, effect)


def _bypasses(
    gate: PlannedNode, port: str, later: list[PlannedNode], effects: set[PlannedNode]
) -> Iterator[tuple[PlannedNode, PlannedNode]]:
    """Suppose that the gate leaves by `port`. Yield (join, effect) for each effect that only its other ports lead to,
    and that an unchosen join lets run anyway."""
    chosen: set[PlannedNode] = set()
    skipped: set[PlannedNode] = set()
    leaked: dict[PlannedNode, PlannedNode] = {}
    for node in later:
        links = node.incoming
        dead = [link.source in skipped or (link.source is gate and link.port != port) for link in links]
        if links and (any(dead) if node.written.join == "all" else all(dead)):
            skipped.add(node)
        elif any(link.source in chosen or (link.source is gate and link.port == port) for link in links):
            chosen.add(node)
        elif node.written.join != "any":
            earlier = next((leaked[link.source] for link in links if link.source in leaked), None)
            if join := earlier or (node if any(dead) else None):
                leaked[node] = join
                if node in effects:
                    yield join, node


def _problem(gate: PlannedNode, effect: PlannedNode) -> UserError:
    return UserError(
        f"“{effect.id}” could run even when “{gate.id}” says no, because another edge goes around it. "
        "Choose this node's join rule: all (wait for every edge) or any.",
        ko=f"다른 연결선이 “{gate.id}”을(를) 우회하므로, 거절되어도 “{effect.id}”이(가) 실행될 수 있습니다. "
        "이 노드의 합류 규칙을 고르세요: 모두(all) 또는 하나라도(any).",
        code="graph.gate_bypassed",
        field="join",
    )
