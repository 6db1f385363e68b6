"""The functions of formulas that are one piece of SQL each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Function:
    takes: str  # a letter for each argument: number, integer, text, date, or any value
    sql: str
    gives: str  # a DuckDB type; "" for that of the first argument


FUNCTIONS = {
    "abs": Function("n", "abs({0})", ""),
    "floor": Function("n", "floor({0})", "DECIMAL(38,0)"),
    "ceiling": Function("n", "ceil({0})", "DECIMAL(38,0)"),
    "sqrt": Function("n", "sqrt({0})", "DOUBLE"),
    "ln": Function("n", "ln({0})", "DOUBLE"),
    "^": Function("nn", "pow({0}, {1})", "DOUBLE"),
    "isblank": Function("a", "coalesce(CAST({0} AS VARCHAR), '') = ''", "BOOLEAN"),
    "text": Function("t", "{0}", "VARCHAR"),
    "len": Function("t", "length({0})", "BIGINT"),
    "upper": Function("t", "upper({0})", "VARCHAR"),
    "lower": Function("t", "lower({0})", "VARCHAR"),
    "trim": Function("t", r"trim(regexp_replace({0}, '[\s\pZ]+', ' ', 'g'))", "VARCHAR"),
    "left": Function("ti", "left({0}, {1})", "VARCHAR"),
    "right": Function("ti", "right({0}, {1})", "VARCHAR"),
    "mid": Function("tii", "substring({0}, {1}, {2})", "VARCHAR"),
    "split": Function("tti", "string_split({0}, {1})[{2}]", "VARCHAR"),
    "pad": Function("ti", "repeat('0', least({1}, 100) - length({0})) || {0}", "VARCHAR"),
    "replace": Function("ttt", "replace({0}, {1}, {2})", "VARCHAR"),
    "regex_replace": Function("ttt", "regexp_replace({0}, {1}, {2}, 'g')", "VARCHAR"),
    "regex_extract": Function("tt", "nullif(regexp_extract({0}, {1}), '')", "VARCHAR"),
    "contains": Function("tt", "contains(lower({0}), lower({1}))", "BOOLEAN"),
    "starts_with": Function("tt", "starts_with(lower({0}), lower({1}))", "BOOLEAN"),
    "ends_with": Function("tt", "ends_with(lower({0}), lower({1}))", "BOOLEAN"),
    "date": Function("iii", "make_date({0}, {1}, {2})", "DATE"),
    "year": Function("d", "year({0})", "BIGINT"),
    "quarter": Function("d", "quarter({0})", "BIGINT"),
    "month": Function("d", "month({0})", "BIGINT"),
    "day": Function("d", "day({0})", "BIGINT"),
    "hour": Function("d", "hour({0})", "BIGINT"),
    "weekday": Function("d", "isodow({0})", "BIGINT"),
    "week_start": Function("d", "date_trunc('week', {0})", "DATE"),
    "month_start": Function("d", "date_trunc('month', {0})", "DATE"),
    "month_end": Function("d", "last_day({0})", "DATE"),
    "add_months": Function("di", "{0} + to_months(CAST({1} AS INTEGER))", ""),
    "format_date": Function("dt", "strftime({0}, {1})", "VARCHAR"),
}
FUNCTIONS["substitute"] = FUNCTIONS["replace"]

_ARGUMENTS = {"n": "number", "i": "n", "t": "text", "d": "date", "a": "value"}
# For the editor's menu. The first few are built by the compiler.
SIGNATURES = [
    "if(condition, then, otherwise)",
    "round(number, places)",
    "sum(a, b, …)",
    "min(a, b, …)",
    "max(a, b, …)",
    "coalesce(a, b, …)",
    "number(text)",
    "row()",
    *(
        f"{name}({', '.join(_ARGUMENTS[kind] for kind in each.takes)})"
        for name, each in FUNCTIONS.items()
        if name != "^"
    ),
]
