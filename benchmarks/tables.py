"""Sales rows through the API, against bare DuckDB: reading, grouping and the grid's pages."""

import itertools
from pathlib import Path

import duckdb

from benchmarks.harness import Bench, Flow, Usage

MILLION = 1_000_000
TOTALS = "SELECT region, sum(qty) FROM {} WHERE qty > 5 GROUP BY region"


def sales(bench: Bench, rows: int, regions: str = "North South East West Central") -> tuple[Path, dict[str, int]]:
    """A CSV file, and the right answer."""
    path = bench.directory / f"sales{rows}.csv"
    made = (
        f"(SELECT range AS id, {regions.split()}[1 + (hash(range) % 5)::INT] AS region, "
        "'P' || lpad((range % 200)::VARCHAR, 3, '0') AS product, 1 + hash(range + 1) % 10 AS qty, "
        "(100 + hash(range + 2) % 49900)::DECIMAL(18, 0) * 0.01 AS price, "
        f"make_date(2025, 1 + range % 12, 1 + range % 28) AS date FROM range({rows}))"
    )
    duckdb.execute(f"COPY {made} TO '{path}'")
    return path, dict(duckdb.execute(TOTALS.format(made)).fetchall())


def _time_totals(bench: Bench, name: str, file: str, expected: dict[str, int], repeat: int = 3) -> tuple[float, float]:
    """Milliseconds and the server's peak memory, from starting the run to its answer."""
    flow = Flow(file="file").add("sales", "table.read", file="{{ start.file }}")
    flow.add("large", "table.filter", conditions=[{"column": "qty", "operator": ">", "value": 5}])
    flow.add("totals", "table.group", by=["region"], aggregates=[{"column": "qty"}])
    workflow = bench.api.publish(flow.output(rows="{{ totals.table.rows }}"))
    with Usage(bench.xgen.processes.values()) as usage:
        taken = bench.time(
            name,
            lambda: bench.api.outputs(workflow, file=file),
            check=lambda outputs: {row["region"]: row["qty_sum"] for row in outputs["rows"]} == expected,
            repeat=repeat,
        )
    return taken, usage.peak_mb


def bench_totals(bench: Bench) -> None:
    path, expected = sales(bench, 100_000)
    _time_totals(bench, "100,000 rows: read, filter, group", bench.api.upload(path), expected, repeat=7)

    path, expected = sales(bench, MILLION)

    def bare() -> dict[str, int]:
        with duckdb.connect() as database:
            database.execute(f"COPY (FROM '{path}') TO '{path}.parquet'")
            return dict(database.execute(TOTALS.format(f"'{path}.parquet'")).fetchall())

    floor = bench.time("1,000,000 rows in bare DuckDB", bare, check=lambda totals: totals == expected, repeat=3)
    million, memory = _time_totals(bench, "1,000,000 rows", bench.api.upload(path), expected)
    bench.report("  against bare DuckDB", million / floor, "x", at_most=3)
    bench.report("  peak memory", memory, "MB", at_most=700)

    path, expected = sales(bench, 10 * MILLION)
    ten, memory = _time_totals(bench, "10,000,000 rows", bench.api.upload(path), expected, repeat=1)
    bench.report("  against 1,000,000 rows", ten / million, "x", at_most=12)
    bench.report("  peak memory", memory, "MB", at_most=1500)


def bench_formats(bench: Bench) -> None:
    path, expected = sales(bench, MILLION, "북부 남부 동부 서부 중부")
    _time_totals(
        bench, "1,000,000 rows of CP949", bench.api.upload("sales.csv", path.read_text().encode("cp949")), expected
    )
    flow = Flow(file="file").add("sales", "table.read", file="{{ start.file }}").add("written", "table.write")
    writing = bench.api.publish(flow.output(file="{{ written.file }}"))
    for rows in (100_000, MILLION):
        path, expected = sales(bench, rows)
        upload, written = bench.api.upload(path), []
        bench.time(
            f"{rows:,} rows from CSV to xlsx",
            lambda: bench.api.outputs(writing, file=upload)["file"],  # noqa: B023
            check=lambda file: written.append(file["id"]) or file["size"] > rows,  # noqa: B023
            repeat=1,
            warm_up=0,
        )
        _, memory = _time_totals(bench, f"{rows:,} rows of xlsx", written[0], expected, repeat=1)
    bench.report("  peak memory", memory, "MB")


def bench_grid(bench: Bench) -> None:
    path, _ = sales(bench, MILLION)
    flow = Flow(file="file").add("sales", "table.read", file="{{ start.file }}").output(table="{{ sales.table }}")
    table = bench.api.outputs(flow, file=path)["table"]["id"]
    duckdb.execute(f"CREATE OR REPLACE TABLE sales AS FROM '{path}'")

    def time_page(name: str, offset: int, rest: str, view: dict[str, object]) -> None:
        ids = [row[0] for row in duckdb.execute(f"SELECT id FROM sales {rest} LIMIT 50 OFFSET {offset}").fetchall()]
        bench.time(
            name,
            lambda: bench.api.call("POST", f"/tables/{table}/rows", view | {"offset": offset, "limit": 50}),
            check=lambda page: [row["id"] for row in page["rows"]] == ids,
            repeat=7,
            at_most_ms=100,
        )

    time_page("the last page of 1,000,000 rows", MILLION - 50, "ORDER BY id", {})
    time_page("the first page of a search", 0, "WHERE product = 'P019' ORDER BY id", {"search": "p019"})
    for column, offset in itertools.product(("price", "product"), (0, 700_000)):
        view: dict[str, object] = {"sort": [{"column": column, "descending": True}]}
        time_page(f"from row {offset:,}, sorted by {column}", offset, f"ORDER BY {column} DESC, id", view)
