"""An outside effect must not run by accident when a gate before it has said no."""

from collections.abc import Iterator

from apps.common.errors import UserError
from apps.workflows.engine.plan import ERROR_PORT, Link, PlannedNode


def gate_problems(nodes: list[PlannedNode]) -> Iterator[tuple[str, UserError]]:
    """`nodes` are siblings in order. The problem goes on the node where the edge around the gate comes in."""
    effects = {node for node in nodes if node.changes_outside}
    reported: set[PlannedNode] = set()
    for position, gate in enumerate(nodes):
        yield from gate_problems(gate.body)
        if not (gate.spec.gate and effects):
            continue
        impossible = _ruled_out_by(gate, nodes)
        for port in gate.ports:
            for join, effect in _bypasses(gate, port, nodes[position + 1 :], impossible):
                if effect in effects and join not in reported:
                    reported.add(join)
                    yield join.id, _problem(gate, effect)


def _ruled_out_by(gate: PlannedNode, nodes: list[PlannedNode]) -> set[Link]:
    """Edges that cannot deliver in a run that reaches the gate, such as the other branch of an outer gate."""
    needed, impossible = {gate}, set[Link]()
    for node in reversed(nodes):
        if node in needed and (node.written.join == "all" or len(node.incoming) == 1):
            for taken in node.incoming:
                needed.add(taken.source)
                others = (link for link in taken.source.outgoing if link.port != taken.port)
                impossible.update(
                    link for link in others if link.source.spec.gate or ERROR_PORT in (link.port, taken.port)
                )
    for node in nodes if impossible else ():
        if node.incoming and impossible.issuperset(node.incoming):
            impossible.update(node.outgoing)
    return impossible


def _bypasses(
    gate: PlannedNode, port: str, later: list[PlannedNode], impossible: set[Link]
) -> Iterator[tuple[PlannedNode, PlannedNode]]:
    """Suppose that the gate leaves by `port`. Yield (join, node) for each node that only its other ports lead to,
    and that an unchosen join lets run anyway."""
    chosen: set[PlannedNode] = set()
    skipped: set[PlannedNode] = set()
    leaked: dict[PlannedNode, PlannedNode] = {}
    for node in later:
        links = [link for link in node.incoming if link not in impossible]
        dead = [link.source in skipped or (link.source is gate and link.port != port) for link in links]
        if links and (any(dead) if node.written.join == "all" else all(dead)):
            skipped.add(node)
        elif any(link.source in chosen or (link.source is gate and link.port == port) for link in links):
            chosen.add(node)
        elif node.written.join != "any":
            earlier = next((leaked[link.source] for link in links if link.source in leaked), None)
            if join := earlier or (node if any(dead) else None):
                leaked[node] = join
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
