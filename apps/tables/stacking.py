"""Tables one after another."""

from collections.abc import Mapping

from apps.tables.arithmetic import Value
from apps.tables.columns import UNTYPED, operand, unify
from apps.tables.relation import Relation, as_text_sql, literal, select_list
from apps.tables.sandbox import Sandbox


def union_sql(box: Sandbox, parts: Mapping[str, Relation], source_column: str = "") -> tuple[str, list[str]]:
    """The query, and the columns that it makes text because their types differ. Columns are matched by name."""
    spellings = [{name.lower(): name for name in table.types} for table in parts.values()]
    selected: list[list[tuple[str, str]]] = [[(source_column, literal(key))] if source_column else [] for key in parts]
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
    queries = (
        f"SELECT {select_list(columns)} FROM {table.sql}"
        for columns, table in zip(selected, parts.values(), strict=True)
    )
    return " UNION ALL ".join(queries), made_text
