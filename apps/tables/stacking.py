"""Tables one after another."""

from collections.abc import Iterable, Mapping

from apps.tables.arithmetic import Value
from apps.tables.columns import UNTYPED, operand, unify
from apps.tables.relation import Relation, as_text_sql, literal, select_list
from apps.tables.sandbox import Sandbox

Columns = list[tuple[str, str]]  # names, each with its SQL


def aligned(box: Sandbox, parts: Mapping[str, Relation], source_column: str = "") -> tuple[list[Columns], list[str]]:
    """For each table the same columns, matched by name; and those that are made text because their types differ."""
    spellings = [{name.lower(): name for name in table.types} for table in parts.values()]
    selected: list[Columns] = [[(source_column, literal(key))] if source_column else [] for key in parts]
    made_text = []
    for key in dict.fromkeys(key for names in spellings for key in names):
        name = next(names[key] for names in spellings if key in names)
        values = [
            operand(box, table, names[key]) if key in names else Value("NULL", UNTYPED)
            for table, names in zip(parts.values(), spellings, strict=True)
        ]
        if not (unified := unify(*values)):
            made_text.append(name)
            unified = [Value(as_text_sql(value.sql, value.type), "VARCHAR") for value in values]
        for columns, value in zip(selected, unified, strict=True):
            columns.append((name, value.sql))
    return selected, made_text


def union_sql(parts: Iterable[Relation], columns: Iterable[Columns]) -> str:
    return " UNION ALL ".join(
        f"SELECT {select_list(selected)} FROM {table.sql}" for table, selected in zip(parts, columns, strict=True)
    )
