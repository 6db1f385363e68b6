"""Text columns into typed ones.

Types are planned from a sample, and one pass converts the rows while checking every cell against its plan. If a cell
does not fit, the misfits of all columns join the sample and the plans are made again. So a clean file takes one pass,
and a telling value counts wherever it is.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from apps.tables.reading.cells import tidy_sql
from apps.tables.reading.dates import DateForm
from apps.tables.reading.forms import Habits, Plan, plan_column
from apps.tables.reading.numbers import NumberForm
from apps.tables.reading.options import TYPE_NAMES, DateOrder, DecimalMark, unreadable
from apps.tables.relation import Relation, literal, scale_of
from apps.tables.sandbox import Sandbox

_MISFIT = "a cell does not fit its column"
_CODED_DATE = re.compile(r"[2-5]\d{4}(\.\d+)?|(19|20)\d{6}")
# Not "year to date", "updates" or 전일, which name amounts.
_DATE_NAME = re.compile(
    r"((?i:(?<![a-z])(?<!to.)date(time)?|datum)|(?<!To)Date|일자|날짜|일시|[가-힣](?![전당평휴금익매])[가-힣]일)(_\d+)?$"
    r"|(?i:^date[ _]of)"
)
_SQL_TYPES = {"number": "BIGINT", "integer": "BIGINT", "date": "DATE", "datetime": "TIMESTAMP", "boolean": "BOOLEAN"}


@dataclass
class TextColumn:
    name: str
    cell: str  # SQL
    seen: set[str] = field(default_factory=set)
    wanted: str | None = None
    lenient: bool = False
    has_real_fractions: bool = False  # from a workbook, so they are written with a point
    from_csv: bool = False
    plan: Plan = field(default_factory=Plan)

    @property
    def sql_type(self) -> str:
        if self.plan.form and self.wanted not in ("date", "datetime"):
            return self.plan.form.sql_type
        if self.wanted == "datetime" and self.plan.form and self.plan.form.sql_type != "DATE":
            return self.plan.form.sql_type
        return _SQL_TYPES.get(self.wanted or "", "VARCHAR")

    @property
    def sql(self) -> str:
        if self.plan.is_text:
            return tidy_sql(self.cell, self.from_csv)
        otherwise = "NULL" if self.lenient else f"error('{_MISFIT}')"
        value = f"coalesce(CAST({self.plan.value_sql(self.cell)} AS {self.sql_type}), {otherwise})"
        # A column of nothing but placeholders is text, and keeps them.
        blank = tidy_sql(self.cell, self.from_csv) if self.sql_type == "VARCHAR" and self.plan.blanks else "NULL"
        return f"CAST(CASE WHEN {self.plan.blank_sql(self.cell)} THEN {blank} ELSE {value} END AS {self.sql_type})"

    @property
    def has_coded_dates(self) -> bool:
        """Only its name tells that 45322 or 20240131 is a day."""
        if self.wanted or not _DATE_NAME.search(self.name):
            return False
        digits = [text for text in self.seen if re.fullmatch(r"\d+(\.\d+)?", text)]
        return bool(digits) and all(map(_CODED_DATE.fullmatch, digits))

    def all_match(self, pattern: str) -> bool:
        return bool(self.seen) and all(re.fullmatch(pattern, text) for text in self.seen)

    @property
    def misfit_sql(self) -> str:
        blank, value = self.plan.blank_sql(self.cell), self.plan.value_sql(self.cell)
        return f"CASE WHEN {blank} THEN NULL WHEN {value} IS NULL THEN {self.cell} END"


@dataclass
class Conversion:
    source: str  # SQL of the rows
    columns: Sequence[TextColumn]
    decimal: DecimalMark = "auto"
    date_order: DateOrder = "auto"
    delimiter: str | None = None  # semicolons are the habit where decimals have commas

    def run(self, box: Sandbox, write: Callable[[], Relation]) -> Relation:
        """`write` runs a query over the columns' `sql`."""
        import duckdb

        self._plan()
        if any(column.lenient for column in self.columns):
            for _ in range(3):
                self._learn(box)
        while True:
            try:
                table = write()
                break
            except duckdb.InvalidInputException as error:
                if _MISFIT not in str(error) or not self._learn(box):
                    raise
        for column in self.columns:
            self._refuse_doubt(column)
        return table

    def _learn(self, box: Sandbox) -> bool:
        typed = [column for column in self.columns if not column.plan.is_text]
        misfits = box.fetch(
            "SELECT i, max_by(v, length(v), 50) || min_by(v, hash(v), 250) FROM (SELECT DISTINCT i, v FROM ("
            f"SELECT unnest(range({len(typed)})) AS i, unnest([{', '.join(column.misfit_sql for column in typed)}]) "
            f"AS v FROM {self.source}) WHERE v IS NOT NULL) GROUP BY i"
        )
        for index, values in misfits:
            column = typed[index]
            if column.seen.issuperset(values) and not column.lenient:  # what Python can read and DuckDB cannot
                self._refuse_type(column, values[0])
                column.wanted = "text"
            column.seen.update(values)
        self._plan()
        return bool(misfits)

    def _plan(self) -> None:
        """Plan each column alone. Then let those that show the file's habits settle those that are in doubt."""
        point = {"point": ".", "comma": ","}.get(self.decimal)
        habits = Habits(point, None if self.date_order == "auto" else self.date_order, point is not None)
        for column in self.columns:
            self._plan_one(column, habits)
        forms = [column.plan.form for column in self.columns]
        self._points = {form.point for form in forms if isinstance(form, NumberForm) and form.proven}
        orders = {form.orders[0] for form in forms if isinstance(form, DateForm) and len(form.orders) == 1}
        for column in self.columns:
            form = column.plan.form
            if isinstance(form, DateForm) and form.doubt and len(orders) == 1:
                self._plan_one(column, replace(habits, order=next(iter(orders))))
            elif isinstance(form, NumberForm) and form.doubt and self._points == {","}:
                self._plan_one(column, replace(habits, point=","))
            elif isinstance(form, NumberForm) and not point and self._is_no_number(column, form):
                column.plan = Plan(odd=max(sorted(column.seen), key=len))
            elif not form and not column.wanted and self._is_korean and column.all_match(r"(\d\d\.){2}\d\d\.?"):
                self._plan_one(column, replace(habits, order=habits.order or "ymd"))  # 26.01.31
            if column.plan.odd:
                self._refuse_type(column, column.plan.odd)

    def _plan_one(self, column: TextColumn, habits: Habits) -> None:
        if column.has_real_fractions:
            habits = replace(habits, point=".", point_is_set=True)
        column.plan = plan_column(column.seen, habits, column.wanted, column.lenient)
        if column.has_coded_dates and (dated := plan_column(column.seen, habits, "date")).form:
            column.plan = dated

    def _is_no_number(self, column: TextColumn, form: NumberForm) -> bool:
        """Where decimals are written with points, 1,2 is two answers to a survey, and 192.168.100.200 an address."""
        if form.point != "," or self.delimiter == ";" or column.wanted:
            return False
        if column.all_match(r"([12]\d\d\.){3}[0-2]\d\d"):
            return True
        return column.all_match(r"\d\d?(,[1-9]\d?)?") and ("." in self._points or self._is_korean)

    @property
    def _is_korean(self) -> bool:
        return any(re.search("[가-힣]", column.name) for column in self.columns)

    def _refuse_type(self, column: TextColumn, value: str) -> None:
        if column.wanted:
            english, korean = TYPE_NAMES[column.wanted]
            raise unreadable(
                f"Column “{column.name}” cannot be of type “{english}”: it holds “{value[:80]}”.",
                f"“{column.name}” 열에 “{value[:80]}” 값이 있어 “{korean}” 형식으로 바꿀 수 없습니다.",
                "types",
            )

    def _refuse_doubt(self, column: TextColumn) -> None:
        form = column.plan.form
        if isinstance(form, DateForm) and form.doubt:
            raise unreadable(
                f"In column “{column.name}”, “{form.doubt}” can be read with the day or the month first, and no value "
                "tells which. Set “Date order” (date_order).",
                f"“{column.name}” 열의 “{form.doubt}”은(는) 일과 월의 순서를 알 수 없습니다. "
                "“날짜 순서”(date_order)를 지정하세요.",
                "date_order",
            )
        if not isinstance(form, NumberForm):
            return
        if column.wanted == "integer" and (scale_of(form.sql_type) or form.sql_type == "DOUBLE"):
            self._refuse_type(column, next((text for text in sorted(column.seen) if form.point in text), "%"))
        if form.doubt and len(self._points) != 1 and not self._point_is_likely(column, form.doubt):
            raise unreadable(
                f"In column “{column.name}”, “{form.doubt}” can be a fraction or a number in the thousands, and no "
                "value tells which. Set “Decimal mark” (decimal).",
                f"“{column.name}” 열의 “{form.doubt}”은(는) 소수인지 천 단위 구분인지 알 수 없습니다. "
                "“소수점 기호”(decimal)를 지정하세요.",
                "decimal",
            )

    def _point_is_likely(self, column: TextColumn, doubt: str) -> bool:
        # 953 beside 1,395 or 1.395 suggests thousands, since a fraction would seldom always have three places.
        hundreds = any(re.fullmatch(r"-?\d{3}", text) for text in column.seen)
        if "," in doubt:
            return self.delimiter != ";" or hundreds or self._is_korean
        return self.delimiter != ";" and not (hundreds and self.delimiter == "tab")


def sample(box: Sandbox, source: str, cell: str) -> set[str]:
    return {text for (text,) in box.fetch(f"SELECT {cell} FROM {source} WHERE {cell} <> {literal('')} LIMIT 300")}
