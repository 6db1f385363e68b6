"""Every table node against the same work in bare DuckDB, on small, long and wide tables."""

import time
import zipfile
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

import duckdb
import msgspec
import psycopg

from apps.common import exact_json
from benchmarks.harness import Bench, Flow, Usage
from benchmarks.tables import MILLION, sales

SHAPES = {
    "100 rows": (100, 0),
    "100,000 rows": (100_000, 0),
    "1,000,000 rows": (MILLION, 0),
    "1,000 columns": (1000, 994),
}
MOST_LIST_ITEMS = 100_000
BOTH = {"left": "{{ start.a }}", "right": "{{ start.b }}", "on": [{"left": "id"}]}
# By name: the node's type, its parameters, and the same in SQL. The table `b` is `a` with some changes.
NODES: dict[str, tuple[str, dict[str, Any], str]] = {
    "filter": ("filter", {"conditions": [{"column": "qty", "operator": ">", "value": 5}]}, "FROM a WHERE qty > 5"),
    "select": ("select", {"remove": ["region"]}, "SELECT * EXCLUDE (region) FROM a"),
    "sort": ("sort", {"by": [{"column": "price"}]}, "FROM a ORDER BY price, id"),
    "deduplicate rows": ("deduplicate", {}, "SELECT DISTINCT * FROM a ORDER BY id"),
    "deduplicate by key": (
        "deduplicate",
        {"columns": ["product", "price"]},
        "FROM a WHERE id IN (SELECT min(id) FROM a GROUP BY product, price) ORDER BY id",
    ),
    "formula": (
        "formula",
        {"name": "unit", "formula": "[price] / [qty]"},
        "SELECT *, decimal_division(price, qty, 12) FROM a",
    ),
    "change type": ("change_type", {"columns": ["qty"], "to": "text"}, "SELECT * REPLACE (qty::TEXT AS qty) FROM a"),
    "group": (
        "group",
        {"by": ["product"], "aggregates": [{"column": "price"}, {"column": "qty", "function": "median"}]},
        "SELECT product, sum(price), median(qty) FROM a GROUP BY 1 ORDER BY 1",
    ),
    "pivot": (
        "pivot",
        {"rows": ["date"], "columns": "product", "values": "price"},
        "PIVOT a ON product USING sum(price) GROUP BY date ORDER BY date",
    ),
    "unpivot": (
        "unpivot",
        {"keep": ["id", "region", "product", "price", "date"]},
        "UNPIVOT a ON COLUMNS(* EXCLUDE (id, region, product, price, date))",
    ),
    "sql": (
        "sql",
        {"query": "select *, price / qty as unit from {{ start.a }}"},
        "SELECT *, decimal_division(price, qty, 12) FROM a",
    ),
    "append": ("append", {"tables": "{{ [start.a, start.b] }}"}, "FROM a UNION ALL FROM b"),
    "join": ("join", BOTH, "FROM a LEFT JOIN b USING (id) ORDER BY id"),
    "compare": (
        "compare",
        BOTH | {"compare": [{"left": "qty"}, {"left": "price"}]},
        "SELECT CASE WHEN b.id IS NULL THEN 'only_left' WHEN (a.qty, a.price) = (b.qty, b.price) THEN 'matched' "
        "ELSE 'different' END, id, a.qty, b.qty, a.qty - b.qty, a.price, b.price, a.price - b.price "
        "FROM a FULL JOIN b USING (id) ORDER BY id",
    ),
}


class _Race:
    """Nodes on the server against bare DuckDB in this process, by CPU time. A node's time includes its run's."""

    def __init__(self, bench: Bench, shape: str, rows: int, more_columns: int) -> None:
        self.bench, self.shape, self.rows = bench, shape, rows
        self.repeat = 3 if rows == 100 else 1
        self.result = bench.directory / "bare.parquet"
        self.database = bench.enter_context(duckdb.connect())
        more = "".join(f", qty + {n} AS m{n}" for n in range(more_columns))
        first = f"SELECT * REPLACE (price::DECIMAL(18, 2) AS price){more} FROM '{sales(bench, rows)[0]}'"
        second = "SELECT * REPLACE (qty + (id % 10 = 0)::INT AS qty) FROM a WHERE id % 100 <> 7"
        flow = Flow(file="file").add("read", "table.read", file="{{ start.file }}").output(table="{{ read.table }}")
        self.tables = {}
        for name, query in (("a", first), ("b", second)):
            path = bench.directory / f"{name}.parquet"
            self.database.execute(f"COPY ({query}) TO '{path}'; CREATE VIEW {name} AS FROM '{path}'")
            self.tables[name] = bench.api.outputs(flow, file=path)["table"] | {"rows": []}

    def flow(self) -> Flow:
        return Flow(a="json", b="json")

    def run(self, name: str, flow: Flow, bare: Callable[[], object], check: Callable[[dict[str, Any]], bool]) -> None:
        workflow, began = self.bench.api.publish(flow), time.process_time()
        for _ in range(self.repeat):
            bare()
        floor = time.process_time() - began
        with Usage(self.bench.xgen.processes.values()) as usage:
            answers = [self.bench.api.outputs(workflow, **self.tables) for _ in range(self.repeat)]
        assert all(map(check, answers)), f"{name} gave a wrong answer: {str(answers)[:1000]}"
        ours, theirs = (1000 * seconds / self.repeat for seconds in (usage.cpu_seconds, floor))
        self.bench.report(f"{self.shape}: {name}, {ours:,.0f} against {theirs:,.0f} CPU-ms", ours / theirs, "x")

    def table(self, name: str, flow: Flow, bare: str | Callable[[], object], columns: int | None = None) -> None:
        """The flow's `node` and `bare` must agree in their number of rows, and in the first 50 of `columns` columns."""

        def check(outputs: dict[str, Any]) -> bool:
            expected, table = self.database.read_parquet(str(self.result)), outputs["table"]
            first = msgspec.to_builtins(expected.limit(50).fetchall(), builtin_types=[Decimal])
            return table["row_count"] == len(expected) and all(
                list(ours.values())[:columns] == list(theirs[:columns])
                for ours, theirs in zip(table["rows"], first, strict=True)
            )

        action = (lambda: self.save(bare)) if isinstance(bare, str) else bare
        self.run(name, flow.output(table="{{ node.table }}"), action, check)

    def save(self, query: str) -> None:
        self.database.execute(f"COPY ({query}) TO '{self.result}'")


def _race_transforms(race: _Race) -> None:
    for name, (type, params, query) in NODES.items():
        table = {} if type in ("sql", "append", "join", "compare") else {"table": "{{ start.a }}"}
        flow = race.flow().add("node", f"table.{type}", **table, **params)
        race.table(name, flow, query, columns=8 if type == "compare" else None)


def _race_storing(race: _Race) -> None:
    def store(table: str, **params: Any) -> Flow:
        flow = race.flow().add("stored", "table.store", table=f"{{{{ start.{table} }}}}", name=race.shape, **params)
        return flow.add("node", "table.load", name=race.shape)

    race.table("store and load", store("a", mode="replace"), "FROM a")
    merged = "FROM b UNION ALL (FROM a ANTI JOIN b USING (id)) ORDER BY id"
    race.table("upsert and load", store("b", mode="upsert", keys=["id"]), merged)


def _race_writing(race: _Race) -> None:
    """Bare DuckDB writes no xlsx, so that is set against CSV. `bench_formats` reads such files back."""
    for format in ("parquet", "csv", "xlsx"):
        target = race.bench.directory / ("written.parquet" if format == "parquet" else "written.csv")
        flow = race.flow().add("node", "table.write", table="{{ start.a }}", format=format)
        race.run(
            f"write {format}",
            flow.output(file="{{ node.file }}"),
            partial(race.database.execute, f"COPY a TO '{target}'"),
            lambda outputs: _rows_in(race, outputs["file"]) == race.rows,
        )


def _rows_in(race: _Race, file: dict[str, Any]) -> int:
    (path := race.bench.directory / file["name"]).write_bytes(
        race.bench.api.get(f"/files/{file['id']}/content").content
    )
    if path.suffix == ".xlsx":
        return zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml").count(b"</row>") - 1
    return len(race.database.sql(f"FROM '{path}'"))


def _race_lists(race: _Race) -> None:
    def to_list() -> list[dict[str, Any]]:
        result = race.database.sql("FROM a")
        names = result.columns
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def and_back() -> None:
        (path := race.bench.directory / "rows.json").write_bytes(exact_json.dump_bytes(to_list()))
        race.save(
            f"SELECT * REPLACE (price::DECIMAL(18, 2) AS price) FROM read_json('{path}', map_inference_threshold = -1)"
        )

    def listed() -> Flow:
        return race.flow().add("list", "table.to_list", table="{{ start.a }}")

    last = listed().output(last="{{ list.items[-1].id }}")
    race.run("to list", last, to_list, lambda outputs: outputs["last"] == race.rows - 1)
    race.table("to list and back", listed().add("node", "table.from_list", items="{{ list.items }}"), and_back)


def _race_database(race: _Race, more_columns: int) -> None:
    services, more = race.bench.services, "".join(f", g + {n} AS m{n}" for n in range(more_columns))
    query = (
        f"SELECT g AS id, 'P' || g % 200 AS product, g % 10 AS qty, g % 999 * 0.25 AS price, "
        f"date '2025-01-01' + g % 365 AS date{more} FROM generate_series(1, {race.rows}) g"
    )
    login = {"host": "127.0.0.1", "port": services.ports["postgres"], "password": services.password}
    connection = {"kind": "postgres", "name": f"ledger{race.rows}", "database": "postgres", "username": "xgen"}
    race.bench.api.call("POST", "/connections", connection | login)

    def bare() -> None:
        path = race.bench.directory / "copied.csv"
        with (
            psycopg.connect(services.database_url()) as database,
            database.cursor().copy(f"COPY ({query}) TO STDOUT (FORMAT csv, HEADER)".encode()) as copy,
            path.open("wb") as file,
        ):
            file.writelines(copy)
        race.save(f"FROM '{path}'")

    race.table("database", race.flow().add("node", "database.query", connection=connection["name"], query=query), bare)


def bench_nodes(bench: Bench) -> None:
    for shape, (rows, more_columns) in SHAPES.items():
        race = _Race(bench, shape, rows, more_columns)
        _race_transforms(race)
        _race_storing(race)
        _race_writing(race)
        if rows <= MOST_LIST_ITEMS:
            _race_lists(race)
        _race_database(race, more_columns)
