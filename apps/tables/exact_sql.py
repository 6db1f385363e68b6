"""A user's query, rewritten so that its arithmetic on integers and decimals is exact. Floats stay floats.

DuckDB divides and averages in floats. It also rounds where it must find one type for several decimals: a CASE, a
COALESCE or a UNION of a sum and a rate keeps only the sum's places. `exact_sql_macros` has what is put in instead.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from apps.common.errors import UserError
from apps.tables import parquet
from apps.tables.exact_sql_macros import MACROS
from apps.tables.sandbox import Sandbox

Node = dict[str, Any]  # of DuckDB's syntax tree

_AVERAGES = ("avg", "mean", "median")
_INEXACT = re.compile(rf"(?i)/[^/*]|({'|'.join(_AVERAGES)})\s*\(".encode())
_CHOICES = ("if", "greatest", "least", "list_value")


def exact_sql(box: Sandbox, statement: str, values: Sequence[Any]) -> str:
    original = _parse(box, statement)
    if original["error"]:
        _refuse_floats(statement)
        return statement
    tree = json.loads(json.dumps(original))
    items = [(item, json.dumps(item)) for item in _named_items(tree)]
    for node in list(_inner_first(tree)):
        _rewrite(node)
    averages: dict[str, list[Node]] = {}
    for node in filter(_is_average, _inner_first(tree)):
        averages.setdefault(json.dumps([_function(node), node["arguments"]]), []).append(node)
    if tree == original and not averages:
        return statement
    parquet.describe(box, statement, values)  # so that a mistake is reported in the user's own words
    box.execute(MACROS)
    for item, before in items:
        if not item["alias"] and (json.dumps(item) != before or any(map(_is_average, _inner_first(item)))):
            item["alias"] = _column_name(box, json.loads(before))
    _make_exact(list(averages.values()), lambda: _binds(box, _unparse(box, tree), values))
    return _unparse(box, tree)


def _rewrite(node: Node) -> None:
    function, arguments = _function(node), _arguments(node)
    if function == "/":
        _rename(node, "_quotient")
    elif function == "*":
        for factor in arguments:
            if _function(factor) == "*":
                _wrap(factor, "_shortened")
    for branch in _branches(node):
        if branch["class"] == "STAR":
            branch["columns"] = True
        if branch["class"] not in ("CONSTANT", "PARAMETER"):  # they take the type of the others
            _wrap(branch, "_column_with_room" if branch["class"] in ("COLUMN_REF", "STAR") else "_with_room")


def _branches(node: Node) -> list[Node]:
    """The expressions that DuckDB brings to one type here."""
    if node.get("type") == "CASE_EXPR":
        return [*(check["then_expr"] for check in node["case_checks"]), node["else_expr"]]
    if node.get("type") == "OPERATOR_COALESCE":
        return node["children"]
    if node.get("type") == "SET_OPERATION_NODE":
        return [item for side in node["children"] for item in side.get("select_list", [])]
    return _arguments(node) if _function(node) in _CHOICES else []


def _make_exact(averages: list[list[Node]], binds: Callable[[], bool]) -> None:
    """No aggregate takes both decimals and floats, so the binder is asked which averages can be exact.

    One may be of another's result, so those that fail are tried again after any success.
    """

    def attempt(nodes: list[Node]) -> bool:
        before = [dict(node) for node in nodes]
        for node in nodes:
            _average_exactly(node)
        if not (bound := binds()):
            for node, fields in zip(nodes, before, strict=True):
                node.clear()
                node.update(fields)
        return bound

    if averages and not attempt([node for alike in averages for node in alike]):
        while (left := [alike for alike in averages if not attempt(alike)]) and len(left) < len(averages):
            averages = left


def _average_exactly(node: Node) -> None:
    (value,) = _arguments(node)
    if _function(node) == "median":
        _rename(node, "quantile_disc")
        node["arguments"] = [{"expression": value}, {"expression": _call("_middles")}]
        _wrap(node, "_halfway")
    else:
        _rename(node, "decimal_average")
        node["arguments"] = [{"expression": _call("_with_places", value)}]


def _binds(box: Sandbox, statement: str, values: Sequence[Any]) -> bool:
    import duckdb

    try:
        return bool(parquet.describe(box, statement, values))
    except (duckdb.BinderException, duckdb.InvalidInputException):
        return False


def _refuse_floats(statement: str) -> None:
    """A PIVOT that finds its own columns has no syntax tree."""
    import duckdb

    encoded = statement.encode()
    if any(_INEXACT.match(encoded, at) for at, _ in duckdb.tokenize(statement)):
        raise UserError(
            "To divide or average exactly, a PIVOT must list its columns, as in ON year IN (2025, 2026). "
            "List them, or use the Pivot node.",
            ko="나눗셈과 평균을 정확히 계산하려면 PIVOT에 ON year IN (2025, 2026)처럼 열을 나열해야 합니다. "
            "열을 나열하거나 피벗 노드를 쓰세요.",
            code="table.inexact",
        )


def _parse(box: Sandbox, statement: str) -> Node:
    """Without positions, so that equal expressions are equal trees."""
    text = box.fetch("SELECT json_serialize_sql(CAST($1 AS VARCHAR))", [statement])[0][0]
    return json.loads(text, object_hook=lambda node: {k: v for k, v in node.items() if "query_location" not in k})


def _unparse(box: Sandbox, tree: Node) -> str:
    return box.fetch("SELECT json_deserialize_sql($1)", [json.dumps(tree)])[0][0]


def _column_name(box: Sandbox, item: Node) -> str:
    """The one that DuckDB gives it."""
    if item["class"] == "COLUMN_REF":
        return item["column_names"][-1]
    tree = _parse(box, "SELECT 1")
    tree["statements"][0]["node"]["select_list"] = [item]
    return _unparse(box, tree).removeprefix("SELECT ")


def _named_items(tree: Node) -> Iterator[Node]:
    """The expressions after which a column is named."""
    for node in _inner_first(tree):
        several_pivoted = node["aggregates"] if node.get("aggregates", [])[1:] else []
        for item in node.get("select_list", several_pivoted):
            if item["class"] == "SUBQUERY" or all(each.get("class") != "STAR" for each in _inner_first(item)):
                yield item


def _inner_first(tree: Any) -> Iterator[Node]:
    for child in tree.values() if isinstance(tree, dict) else tree:
        if isinstance(child, dict | list):
            yield from _inner_first(child)
    if isinstance(tree, dict):
        yield tree


def _function(node: Node) -> str:
    return node.get("function_name", "").lower()


def _is_average(node: Node) -> bool:
    return _function(node) in _AVERAGES and len(_arguments(node)) == 1


def _arguments(node: Node) -> list[Node]:
    return [argument["expression"] for argument in node.get("arguments", [])]


def _rename(node: Node, function: str) -> None:
    node.update(function_name=function, qualified_name={"path": [function]})
    if node.get("is_operator"):
        node["is_operator"] = False


def _call(macro: str, *arguments: Node) -> Node:
    node = {"class": "FUNCTION", "type": "FUNCTION", "alias": "", "order_bys": {"type": "ORDER_MODIFIER", "orders": []}}
    _rename(node, macro)
    return node | {"arguments": [{"expression": argument} for argument in arguments]}


def _wrap(node: Node, macro: str) -> None:
    wrapped = _call(macro, node | {"alias": ""}) | {"alias": node["alias"]}
    node.clear()
    node.update(wrapped)
