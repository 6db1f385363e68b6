"""An expression may name only what is sure to have ended before its node starts."""

from collections.abc import Iterable, Iterator, Mapping

from apps.common.errors import UserError
from apps.common.validation import suggest
from apps.workflows.engine.plan import ERROR_PORT, Plan, PlannedNode

Found = Iterator[tuple[str, UserError]]


def reference_problems(
    plan: Plan, order: Mapping[str | None, list[str]], sources: Mapping[str, Iterable[str]]
) -> Found:
    """Check each reference, and narrow each node's `reads` to its ancestors."""
    # Sets of nodes are the bits of an int: 2,000 nodes in a row would make two million set entries.
    bits = {id_: 1 << index for index, id_ in enumerate(id_ for ids in order.values() for id_ in ids)}

    def visit(parent: str | None, outside: int, loops: frozenset[str]) -> Found:
        ancestors: dict[str, int] = {}
        for id_ in order.get(parent, ()):
            visible = outside
            for source in sources.get(id_, ()):
                visible |= bits[source] | ancestors.get(source, 0)
            ancestors[id_] = visible
            if node := plan.nodes.get(id_):
                node.reads = [name for name in dict.fromkeys(node.reads) if visible & bits.get(name, 0)]
                yield from ((id_, error) for error in check(node, visible, loops))
                yield from visit(id_, visible, loops | {id_})

    def check(node: PlannedNode, visible: int, loops: frozenset[str]) -> Iterator[UserError]:
        for path, expression in node.parameters.expressions:
            seen, inside = visible, loops
            if path.partition(".")[0] in node.parameters.deferred:
                seen, inside = visible | sum(bits[id_] for id_ in order.get(node.id, ())), loops | {node.id}
            for name, output in expression.references:
                if name not in bits:
                    hint, hint_ko = suggest(
                        name, [id_ for id_, bit in bits.items() if seen & bit or id_ in inside][:200]
                    )
                    fault = f"There is no node “{name}”.{hint}", f"“{name}” 노드가 없습니다.{hint_ko}"
                elif name not in inside and not seen & bits[name]:
                    fault = _out_of_sight(plan, name, inside)
                elif not (fault := _unknown_output(plan.nodes.get(name), output, name in inside)):  # type: ignore[assignment]
                    continue
                yield UserError(fault[0], ko=fault[1], code="reference", field=path)

    return visit(None, 0, frozenset())


def _out_of_sight(plan: Plan, name: str, loops: frozenset[str]) -> tuple[str, str]:
    parent = plan.nodes[name].written.parent if name in plan.nodes else None
    if parent and parent not in loops:
        return (
            f"“{name}” is inside the loop “{parent}”. Collect its value there, and use the loop's results.",
            f"“{name}”은(는) “{parent}” 반복 안에 있습니다. 반복에서 값을 모은 뒤 그 결과를 쓰세요.",
        )
    return (
        f"“{name}” does not come before this node. Wire it in first.",
        f"“{name}”은(는) 이 노드보다 앞에 있지 않습니다. 먼저 연결하세요.",
    )


def _unknown_output(node: PlannedNode | None, output: str | None, from_inside: bool) -> tuple[str, str] | None:
    if node is None:
        return None
    known = node.spec.loop_fields if from_inside else node.outputs
    if known is None or output is None or output in known or output == ERROR_PORT:
        return None
    hint, hint_ko = suggest(output, known)
    return f"“{node.id}” has no “{output}”.{hint}", f"“{node.id}”에는 “{output}”이(가) 없습니다.{hint_ko}"
