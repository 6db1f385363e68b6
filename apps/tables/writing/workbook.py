"""Tables as an xlsx workbook.

DuckDB makes the rows' XML, outside the interpreter's lock: a Python library would stall the event loop for a minute on
a million rows. Text is always written as text, so none of it can be a formula.
"""

import re
import unicodedata
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from apps.common.errors import UserError
from apps.tables import parquet
from apps.tables.failures import fail_sql
from apps.tables.relation import NUMERIC, Relation, as_text_sql, kind_of, literal, quote, scale_of, unique_names
from apps.tables.sandbox import Sandbox
from apps.tables.writing import workbook_parts as parts

MOST_ROWS = 1_048_575
MOST_CHARACTERS = 32_767
EXACT_DIGITS = 15  # Excel turns any further digit into a zero
_TOO_LONG = (
    "A cell of a workbook holds 32,767 characters, and “{}…” is longer. Write CSV instead.",
    "Excel 셀에는 32,767자까지 들어가는데 “{}…”이(가) 더 깁니다. CSV로 저장하세요.",
)


def write(box: Sandbox, tables: Mapping[str, Relation], charts: Sequence[Mapping[str, Any]] = ()) -> Path:
    for table in tables.values():
        if (count := parquet.count(box, table)) > MOST_ROWS:
            raise UserError(
                f"The table has {count:,} rows, and a sheet holds {MOST_ROWS:,}. Write CSV or Parquet instead.",
                ko=f"표에 {count:,}행이 있지만 시트에는 {MOST_ROWS:,}행까지 들어갑니다. CSV나 Parquet로 저장하세요.",
                code="table.too_many_rows",
                field="format",
            )
    titles = [*tables, *(chart["title"] or "Chart" for chart in charts)]
    names = unique_names(re.sub(r"[\[\]:*?/\\\x00-\x1f]", "_", name)[:28].strip("'") or "Sheet" for name in titles)
    target = box.new_path(".xlsx")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for member, xml in parts.package(names, charts).items():
            archive.writestr(member, xml)
        for number, table in enumerate(tables.values(), 1):
            rows = _write_rows(box, table)
            member, large = f"xl/worksheets/sheet{number}.xml", rows.stat().st_size > 2**30
            with archive.open(member, "w", force_zip64=large) as sheet, rows.open("rb") as source:
                sheet.write(parts.sheet_start(_widths(box, table)).encode())
                while chunk := source.read(2**20):
                    box.check()
                    sheet.write(chunk)
                sheet.write(parts.SHEET_END.encode())
    return target


def _write_rows(box: Sandbox, table: Relation) -> Path:
    names = f"(SELECT unnest([[{', '.join(map(literal, table.types))}]]) AS names)"
    cells = {f"names[{index + 1}]": "VARCHAR" for index in range(len(table.types))}
    header = _rows_sql(names, "1", cells, lambda cell, _: _text_cell(cell, parts.HEADER))
    cells = {quote(name): sql_type for name, sql_type in table.types.items()}
    body = _rows_sql(table.numbered, f"{table.position} + 2", cells, _cell)
    path = box.new_path(".xml")
    box.execute(f"COPY ({header} UNION ALL {body}) TO {literal(path)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')")
    return path


def _rows_sql(source: str, number: str, cells: Mapping[str, str], xml_of: Callable[[str, str], str]) -> str:
    """`cells` are values and their types. Those of a type share a lambda: a thousand would take seconds to plan."""
    alike: dict[str, list[str]] = {}
    placed = []
    for index, (value, sql_type) in enumerate(cells.items()):
        alike.setdefault(sql_type, []).append(value)
        group, place = list(alike).index(sql_type), len(alike[sql_type])
        placed.append(f"""'<c r="{_letters(index)}' || n || made{group}[{place}]""")
    made = ", ".join(
        f"list_transform([{', '.join(values)}], lambda cell: {xml_of('cell', sql_type)}) AS made{group}"
        for group, (sql_type, values) in enumerate(alike.items())
    )
    return (
        f"""SELECT concat('<row r="', n, '>', {", ".join(placed)}, '</row>') """
        f"""FROM (SELECT ({number}) || '"' AS n, {made} FROM {source})"""
    )


def _cell(value: str, sql_type: str) -> str:
    """SQL for a cell's XML from after its address. Null for an empty one."""
    kind, text = kind_of(sql_type), as_text_sql(value, sql_type)
    if kind in NUMERIC:
        digits = f"length(trim(replace(CAST({value} AS VARCHAR), '.', ''), '-0'))"
        short = f"length(CAST({value} AS VARCHAR)) <= {EXACT_DIGITS}"
        # A quotient's last places may go, as they would in Excel. An id's or an amount's digits may not.
        fits = (
            f"isfinite({value})"
            if kind == "float"
            else f"CASE WHEN {short} THEN true ELSE {digits} <= {EXACT_DIGITS} END"
        )
        if scale_of(sql_type) > 6:
            fits += f" OR abs({value}) < 1e11"
        style = parts.INTEGER if kind == "integer" else parts.CENTS if scale_of(sql_type) == 2 else 0
        return f"CASE WHEN {fits} THEN {_number_cell(text, style)} ELSE {_plain_text_cell(text)} END"
    if kind in ("date", "datetime"):
        moment = f"epoch(CAST({value} AS TIMESTAMP)) / 86400 + 25569"
        serial = f"{value} - DATE '1899-12-30'" if kind == "date" else moment
        cell = _number_cell(serial, parts.DATE if kind == "date" else parts.DATETIME)
        return f"CASE WHEN {value} BETWEEN '1900-03-01' AND '9999-12-31' THEN {cell} ELSE {_plain_text_cell(text)} END"
    if kind == "boolean":
        return f"""' t="b"><v>' || CAST({value} AS INTEGER) || '</v></c>'"""
    return _text_cell(text)


def _number_cell(sql: str, style: int) -> str:
    return f"""'{_styled(style)}><v>' || ({sql}) || '</v></c>'"""


def _styled(style: int) -> str:
    return f' s="{style}"' if style else ""


def _plain_text_cell(sql: str) -> str:
    """For digits and dates, which need no escaping."""
    return f"""' t="inlineStr"><is><t>' || {sql} || '</t></is></c>'"""


def _text_cell(sql: str, style: int = 0) -> str:
    escaped = f"replace(replace(replace({sql}, '&', '&amp;'), '<', '&lt;'), '>', '&gt;')"
    escaped = rf"regexp_replace({escaped}, '_(x[0-9A-Fa-f]{{4}}_)', '_x005F_\1', 'g')"
    # XML cannot hold control characters, so the format spells them out.
    control = r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]"
    spelt = f"if(regexp_matches(c, '{control}'), printf('_x%04X_', unicode(c)), c)"
    spelt = f"array_to_string(list_transform(string_split({escaped}, ''), lambda c: {spelt}), '')"
    escaped = f"if(regexp_matches({sql}, '{control}'), {spelt}, {escaped})"
    safe = (
        f"CASE WHEN length({sql}) > {MOST_CHARACTERS} THEN {fail_sql(_TOO_LONG, sql)} "
        rf"WHEN regexp_matches({sql}, '[&<>\t\n]|_x|^ | $|  |{control}') "
        f"""THEN ' xml:space="preserve">' || {escaped} ELSE '>' || {sql} END"""
    )
    return f"""'{_styled(style)} t="inlineStr"><is><t' || {safe} || '</t></is></c>'"""


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_uppercase[index % 26]


def _widths(box: Sandbox, table: Relation) -> list[int]:
    rows = parquet.plain_rows(box, f"FROM {table.sql} LIMIT 200")

    def width(value: object) -> int:
        text = str(value)[:60]
        return len(text) + (0 if text.isascii() else sum(unicodedata.east_asian_width(each) in "WF" for each in text))

    return [min(60, 3 + max(8, width(name), *(width(row[name]) for row in rows))) for name in table.types]
