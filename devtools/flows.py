"""Workflow files, written tersely."""

from typing import Any, Self

After = str | list[str] | dict[str, str]


class Flow(dict[str, Any]):
    """A workflow file. Keywords are the start node's inputs: a type, or the input's whole description.

    Flow(n="number").add("t", "template", text="{{ start.n }}").output(text="{{ t.text }}")
    """

    def __init__(self, name: str = "Flow", /, **inputs: str | dict[str, Any]) -> None:
        super().__init__(format=1, name=name, nodes=[], edges=[])
        self._last: dict[str | None, str] = {}
        described = [{"name": key, **({"type": of} if isinstance(of, str) else of)} for key, of in inputs.items()]
        self.add("start", "start", inputs=described)

    def add(
        self,
        id: str,
        type: str,
        options: dict[str, Any] | None = None,
        /,
        *,
        after: After | None = None,
        parent: str | None = None,
        **params: Any,
    ) -> Self:
        """Add a node after the previous one with the same parent, or after what `after` names.

        `after` is "a", "gate.true" (a port), a list of these, or {"left": "a", "right": "b"} (in-ports).
        `options` are the node's own keys, such as `retry`, `timeout` and `join`.
        """
        node = {"id": id, "type": type, "params": params, **(options or {})}
        self["nodes"].append({**node, "parent": parent} if parent else node)
        if after is None:
            after = self._last.get(parent, [])
        if isinstance(after, dict):
            for to_port, source in after.items():
                self.edge(source, id, to_port)
        else:
            for source in [after] if isinstance(after, str) else after:
                self.edge(source, id)
        self._last[parent] = id
        return self

    def edge(self, source: str, target: str, to_port: str | None = None) -> Self:
        node, _, port = source.partition(".")
        edge = {"from": node, "to": target, "port": port, "to_port": to_port}
        self["edges"].append({key: value for key, value in edge.items() if value})
        return self

    def output(self, id: str = "result", /, *, after: After | None = None, **values: Any) -> Self:
        return self.add(id, "output", after=after, values=values)
