"""From a document to a plan, with every problem found and tied to its node and field."""

import re
from collections import defaultdict
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from apps.common import exact_json
from apps.common.errors import UserError
from apps.common.redaction import MARK, encoded_forms
from apps.common.validation import suggest
from apps.workflows.engine.document import Document, Edge, Node, Retry
from apps.workflows.engine.gates import gate_problems
from apps.workflows.engine.parameters import Parameters
from apps.workflows.engine.plan import ERROR_PORT, Link, Plan, PlannedNode, digest
from apps.workflows.engine.references import reference_problems
from apps.workflows.engine.typed_keys import may_be_a_word, take_out_keys
from apps.workflows.sdk import Effect
from apps.workflows.sdk.spec import RawParams, registry

T = TypeVar("T")

MAX_LOOP_DEPTH = 10
TOP_LEVEL_TYPES = ("start", "output")
_ID = re.compile(r"\w[\w-]*")


def compile_document(document: Document) -> Plan:
    return _Compiler(document).compile()


class _Compiler:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.written: dict[str, Node] = {}
        self.nodes: dict[str, PlannedNode] = {}
        self.problems: list[UserError] = []
        self.sources: defaultdict[str, dict[str, None]] = defaultdict(dict)  # also of nodes of unknown types

    def report(self, node: str | None, code: str, message: str, ko: str, field: str | None = None) -> None:
        self.add(node, UserError(message, ko=ko, code=code, field=field))

    def add(self, node: str | None, error: UserError) -> None:
        error.node = node
        self.problems.append(error)

    def compile(self) -> Plan:
        if not self.document.nodes:
            self.report(None, "graph.empty", "The workflow has no nodes.", "워크플로에 노드가 없습니다.")
        for node in self.document.nodes:
            self.declare(node)
        members = self.group()
        for source, target, port, to_port in dict.fromkeys(tuple(dict(e).values()) for e in self.document.edges):
            self.connect(Edge.model_construct(source=source, target=target, port=port, to_port=to_port))
        order = {parent: self.sort(ids) for parent, ids in members.items()}
        plan = Plan(self.document, self.nodes, self.assemble(order, None), self.problems)
        self.check_start(plan)
        for node_id, error in (*reference_problems(plan, order, self.sources), *gate_problems(plan.top)):
            self.add(node_id, error)
        return plan

    def declare(self, node: Node) -> None:
        if node.id in self.written:
            return self.report(
                node.id, "node.id", f"Two nodes have the id “{node.id}”.", f"ID “{node.id}”가 중복됩니다."
            )
        if not _ID.fullmatch(node.id):
            self.report(node.id, "node.id", "An id is letters, digits and _.", "ID에는 글자, 숫자, _만 쓸 수 있습니다.")
        self.written[node.id] = node
        if not (spec := registry.get(node.type, {}).get(node.version)):
            name = f"{node.type} version {node.version}" if node.type in registry else node.type
            hint, hint_ko = suggest(node.type, registry)
            message, ko = f"Unknown node type “{name}”.{hint}", f"“{name}”은(는) 없는 노드 종류입니다.{hint_ko}"
            return self.report(node.id, "node.unknown_type", message, ko, "type")
        parameters = Parameters(spec.params, node.params)
        faults: list[Exception] = list(parameters.check())
        if spec.check and not faults:
            faults += spec.check(node.params)
        for fault in faults:
            self.add(node.id, fault if isinstance(fault, UserError) else UserError(str(fault)))

        def derived(fact: Callable[[RawParams], T], otherwise: T) -> T:
            try:
                return fact(node.params)
            except (TypeError, KeyError, AttributeError, ValueError):
                if not faults:
                    self.report(
                        node.id, "parameter", "Its settings must be written out.", "설정을 직접 입력해야 합니다."
                    )
                return otherwise

        _, keys = take_out_keys(node.params, spec.may_hold_keys)
        for field in {field for field, key in keys if key == MARK}:
            message = f"A key was left out of the exported file. Use a connection, or type it in place of {MARK}."
            ko = f"내보낸 파일에서 키가 빠졌습니다. 연결을 쓰거나 {MARK} 자리에 키를 입력하세요."
            self.report(node.id, "parameter", message, ko, field)

        self.nodes[node.id] = PlannedNode(
            id=node.id,
            written=node,
            spec=spec,
            parameters=parameters,
            effect=derived(spec.effect_for, Effect.UNSAFE),
            ports=derived(spec.ports_for, ()),
            outputs=derived(spec.outputs_for, None),
            reads=derived(lambda raw: list(spec.reads(raw)) if spec.reads else [], []),
            secrets=encoded_forms(key for _, key in keys if not may_be_a_word(key)),
            retry=Retry(times=node.retry) if isinstance(node.retry, int) else node.retry,
            timeout=node.timeout or spec.timeout,
            definition=digest(exact_json.dumps([node.type, node.version, node.params, node.join])),
        )

    def group(self) -> dict[str | None, list[str]]:
        """The ids in each container, and at the top under None."""
        members: defaultdict[str | None, list[str]] = defaultdict(list, {None: []})
        for node in self.written.values():
            if fault := self.parent_fault(node):
                self.report(node.id, "node.parent", *fault, "parent")
            members[None if fault else node.parent].append(node.id)
        return members

    def parent_fault(self, node: Node) -> tuple[str, str] | None:
        if node.parent and node.type in TOP_LEVEL_TYPES:
            return f"A {node.type} node cannot be inside a loop.", f"{node.type} 노드는 반복 안에 둘 수 없습니다."
        for _ in range(MAX_LOOP_DEPTH + 1):
            if node.parent is None:
                return None
            if node.parent not in self.nodes or not self.nodes[node.parent].spec.loop_fields:
                return f"“{node.parent}” is not a loop.", f"“{node.parent}”은(는) 반복 노드가 아닙니다."
            node = self.written[node.parent]
        return f"Loops nest at most {MAX_LOOP_DEPTH} deep.", f"반복은 {MAX_LOOP_DEPTH}단계까지 중첩할 수 있습니다."

    def connect(self, edge: Edge) -> None:
        for end, other in ((edge.source, edge.target), (edge.target, edge.source)):
            if end not in self.written:
                message, ko = f"An edge names “{end}”, which is not a node.", f"연결선의 “{end}” 노드가 없습니다."
                return self.report(other if other in self.written else None, "edge.unknown_node", message, ko)
        if self.written[edge.target].parent == edge.source:
            return None  # a body starts with its loop anyway
        if self.written[edge.source].parent != self.written[edge.target].parent:
            message = f"The edge from “{edge.source}” crosses a loop's border. Wire it to the loop itself."
            ko = f"“{edge.source}”의 연결선이 반복의 경계를 넘습니다. 반복 노드 자체에 연결하세요."
            return self.report(edge.target, "edge.crosses_loop", message, ko)
        self.sources[edge.target][edge.source] = None
        source, target, port = self.nodes.get(edge.source), self.nodes.get(edge.target), edge.port or "out"
        if not (source and target):
            return None
        if port != ERROR_PORT and port not in source.ports:
            ports = ", ".join([*source.ports, ERROR_PORT])
            message = f"Its edge to “{target.id}” leaves by “{port}”, but its ports are: {ports}."
            ko = f"“{target.id}”(으)로 가는 연결선의 “{port}” 포트가 없습니다. 포트: {ports}"
            self.report(source.id, "edge.unknown_port", message, ko)
        if edge.to_port and edge.to_port not in (target.spec.in_ports or ["in"]):
            message, ko = f"It has no input “{edge.to_port}”.", f"“{edge.to_port}” 입력 포트가 없습니다."
            self.report(target.id, "edge.unknown_port", message, ko)
        link = Link(source, target, port, edge.to_port)
        if link not in target.incoming:
            source.outgoing.append(link)
            target.incoming.append(link)
            source.catches |= port == ERROR_PORT

    def sort(self, ids: list[str]) -> list[str]:
        inside = set(ids)
        try:
            return list(
                TopologicalSorter({id_: [s for s in self.sources[id_] if s in inside] for id_ in ids}).static_order()
            )
        except CycleError as error:
            cycle = " → ".join(error.args[1][:20])
            message = f"The edges form a cycle: {cycle}. To repeat something, use a loop node."
            self.report(error.args[1][0], "graph.cycle", message, f"연결이 순환합니다: {cycle}. 반복 노드를 쓰세요.")
            return ids

    def assemble(self, order: dict[str | None, list[str]], parent: str | None) -> list[PlannedNode]:
        nodes = [self.nodes[id_] for id_ in order.get(parent, ()) if id_ in self.nodes]
        for node in nodes:
            node.body = self.assemble(order, node.id)
            for inner in node.body:
                edges = (f"{link.source.id} {link.port} {link.to_port}" for link in inner.incoming)
                node.definition = digest(node.definition, inner.id, inner.definition, *edges)
        return nodes

    def check_start(self, plan: Plan) -> None:
        start = plan.start
        for node in plan.top:
            if node.spec.type == "start" and (node is not start or node.incoming):
                message = "A workflow has one start node, and nothing comes before it."
                self.report(node.id, "graph.start", message, "시작 노드는 하나뿐이며 그 앞에는 노드가 올 수 없습니다.")
            elif start and node.changes_outside and not self.sources[node.id]:
                message = "It changes something outside, but nothing is wired into it. Connect it or remove it."
                self.report(node.id, "graph.unconnected", message, "외부에 영향을 주는 노드가 연결되지 않았습니다.")
