"""Changing the types of a table's columns, by the reader's rules."""

from collections.abc import Mapping

from apps.tables import parquet
from apps.tables.reading.conversion import Conversion, TextColumn, sample
from apps.tables.reading.options import DateOrder, DecimalMark, Reading
from apps.tables.reading.remarks import note_columns
from apps.tables.relation import NUMERIC, Relation, as_text_sql, quote
from apps.tables.sandbox import Sandbox


def retype(
    box: Sandbox,
    table: Relation,
    types: Mapping[str, str | None],
    reading: Reading,
    decimal: DecimalMark = "auto",
    date_order: DateOrder = "auto",
    lenient: bool = False,
) -> Relation:
    """A type of None is worked out. With `lenient`, a value that cannot be converted becomes empty, with a note."""
    columns: dict[str, TextColumn] = {}
    for given, wanted in types.items():
        name = table.find(given, "types")
        cell = f"nullif({as_text_sql(quote(name), table.types[name], shortest=wanted != 'text')}, '')"
        seen = sample(box, table.sql, cell)
        numeric = table.kind(name) in NUMERIC
        columns[name] = TextColumn(name, cell, seen, wanted, lenient and wanted != "text", has_real_fractions=numeric)

    def write() -> Relation:
        selected = (f"{columns[name].sql} AS {quote(name)}" if name in columns else quote(name) for name in table.types)
        return parquet.write(box, f"SELECT {', '.join(selected)} FROM {table.sql}")

    result = Conversion(table.sql, list(columns.values()), decimal, date_order).run(box, write)
    note_columns(list(columns.values()), reading)
    for column in [column for column in columns.values() if column.lenient]:
        lost, example = box.fetch(f"SELECT count(v), min(v) FROM (SELECT {column.misfit_sql} AS v FROM {table.sql})")[0]
        if lost:
            reading.note(
                f"Emptied {lost:,} values in “{column.name}” that could not be converted, such as “{example[:80]}”.",
                f"“{column.name}” 열에서 바꿀 수 없는 값 {lost:,}개를 비웠습니다. 예: “{example[:80]}”.",
            )
    return result
