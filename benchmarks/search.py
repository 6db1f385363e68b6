"""Search at 100,000 passages, ingestion and the document readers. `SEARCH_PASSAGES` changes the size."""

import itertools
import json
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from apps.search.edge.shard import OPTIMISE_AFTER_POINTS
from apps.search.readers.__main__ import read_source
from benchmarks import search_corpus, search_documents
from benchmarks.harness import Bench, Flow, Usage, percentile
from devtools.client import Client
from devtools.processes import wait_until

PASSAGES = int(os.environ.get("SEARCH_PASSAGES", 100_000))
ANSWERS = {
    "환불은 며칠 안에 처리되나요?": "환불은 영업일 기준 닷새 안에 처리한다.",
    "연차 휴가는 며칠인가요?": "연차 휴가는 한 해에 15일이다.",
    "When do staff get a new laptop?": "Staff get a new laptop every three years.",
    "Who approves travel expenses?": "Travel expenses are approved by the team's manager.",
}

STORE_SIDE_BY_SIDE = """
import asyncio, json, statistics, sys, time
from qdrant_client import AsyncQdrantClient
from apps.search import analyser
from apps.search.models import Index
from apps.search.retrieval import DEPTH
from apps.search.store.calls import Store
from apps.search.store.shapes import Point, Query
from benchmarks import search_corpus

async def main(name, count):
    texts, vectors = list(search_corpus.passages(count)), search_corpus.vectors(count)
    client = AsyncQdrantClient(":memory:")
    local = Store(lambda request: request(client))
    await local.create(name, search_corpus.DIMENSIONS)
    for start in range(0, count, 1000):
        some = range(start, min(start + 1000, count))
        points = [Point(n + 1, vectors[n].tolist(), analyser.passage_weights(texts[n], 120), {}) for n in some]
        await local.upsert(name, points)
    result = {}
    for side, store, queries in (("embedded", Store(), 100), ("local", local, 5)):
        times = []
        for n in range(queries + 1):
            query = Query(vectors[n * 7].tolist(), analyser.query_weights(texts[n * 7][:40]), 2 * DEPTH, DEPTH)
            began = time.perf_counter()
            hits = await store.search(name, query)
            times.append((time.perf_counter() - began) * 1000)
            assert next(iter(hits.best)) == n * 7 + 1, (side, n)
        result[side] = statistics.median(times[1:])
    print(json.dumps(result))

asyncio.run(main(Index.objects.get(state="serving").store_name, int(sys.argv[1])))
"""

BARE_EMBEDDER = """
import asyncio, sys, time
from apps.search.embedding import local
from apps.search.models import Chunk

texts = list(Chunk.objects.filter(collection_id=sys.argv[1]).values_list("text", flat=True))

async def main():
    await local.embed(["warm"], urgent=False)
    began, used = time.perf_counter(), time.process_time()
    await local.embed(texts, urgent=False)
    print(len(texts) / (time.perf_counter() - began), time.process_time() - used)

asyncio.run(main())
"""


class Collection:
    def __init__(self, api: Client, name: str) -> None:
        made = {found["name"]: found for found in api.items("/collections")}.get(name)
        self.api, self.id = api, (made or api.call("POST", "/collections", {"name": name}))["id"]
        self.path = f"/collections/{self.id}"

    def queue(self, texts: list[str], prefix: str) -> None:
        documents = [{"name": f"{prefix} {number}", "text": text} for number, text in enumerate(texts)]
        self.api.call("POST", f"{self.path}/documents", {"documents": documents})

    def state(self) -> Any:
        return self.api.call("GET", self.path)

    def settle(self, pause: float = 0.2) -> None:
        deadline = time.monotonic() + 1800
        while (state := self.state())["busy"]:
            assert not state["error"] and time.monotonic() < deadline, state
            time.sleep(pause)

    def ask(self, question: str, answer: str) -> float:
        began = time.perf_counter()
        passages = self.api.call("POST", f"{self.path}/search", {"query": question})["passages"]
        took = (time.perf_counter() - began) * 1000
        assert answer in [passage["text"] for passage in passages], question
        return took


def fill(bench: Bench) -> None:
    collection = Collection(bench.api, "large")
    seed = "import sys; from benchmarks.search_corpus import queue; queue(sys.argv[1], int(sys.argv[2]))"
    bench.xgen.python(seed, collection.id, PASSAGES)
    collection.queue(list(ANSWERS.values()), "answer")
    collection.settle(pause=2)
    if PASSAGES >= OPTIMISE_AFTER_POINTS:
        [state] = bench.xgen.home.glob("vectors/collections/*/state.json")
        wait_until(lambda: json.loads(state.read_bytes())["fresh"] < OPTIMISE_AFTER_POINTS, "the graph", timeout=1800)


def time_queries(bench: Bench) -> None:
    """Real questions, and words of the made-up passages, whose terms are common ones."""
    collection = Collection(bench.api, "large")
    for kind, asked in (
        ("a question", [*ANSWERS.items()] * 50),
        ("common words", [(text[:60], text) for text in search_corpus.passages(200)]),
    ):
        collection.ask(*asked[0])
        with Usage(bench.xgen.processes.values()) as used:
            times = list(itertools.starmap(collection.ask, asked))
        bench.report(
            f"{kind} at {PASSAGES:,} passages, through the API, p50", statistics.median(times), "ms", at_most=25
        )
        bench.report("the same, p95", percentile(times, 0.95), "ms")
        bench.report("processor time of the server and the store, mean", 1000 * used.cpu_seconds / len(times), "ms")


def time_store(bench: Bench) -> None:
    sides = json.loads(bench.xgen.python(STORE_SIDE_BY_SIDE, PASSAGES))
    bench.report("the store's part, p50", sides["embedded"], "ms")
    bench.report("the same calls in the client's local mode, p50", sides["local"], "ms")
    bench.report("the store against local mode", sides["local"] / sides["embedded"], "times", at_least=20)


def bench_large(bench: Bench) -> None:
    fill(bench)
    time_queries(bench)
    time_store(bench)


def bench_ingestion(bench: Bench) -> None:
    small = Collection(bench.api, "small")
    small.queue(list(ANSWERS.values()), "answer")
    small.settle()
    workflow = bench.api.publish(Flow(name="text").output(text="Hello {{ start.name }}"))

    def run() -> float:
        began = time.perf_counter()
        assert bench.api.outputs(workflow, name="Seoul") == {"text": "Hello Seoul"}
        return (time.perf_counter() - began) * 1000

    collection = Collection(bench.api, "ingested")
    texts = list(search_corpus.passages(400, words=80))
    with Usage(bench.xgen.processes.values()) as used:
        collection.queue(texts, "first")
        collection.settle(pause=0.5)
    rate = collection.state()["passages"] / used.seconds
    bare, bare_cpu = map(float, bench.xgen.python(BARE_EMBEDDER, collection.id).split())
    bench.report("ingestion", rate, "passages/s")
    bench.report("the embedder alone", bare, "passages/s")
    bench.report("ingestion against the embedder alone", 100 * rate / bare, "%", at_least=80)
    bench.report("the embedder's share of the processor time", 100 * bare_cpu / used.cpu_seconds, "%")

    for when in ("idle", "during ingestion"):
        if when != "idle":
            collection.queue(list(search_corpus.passages(400, words=80, seed=2)), "second")
        timed = [(small.ask(*pair), run()) for pair in [*ANSWERS.items()] * 10]
        assert collection.state()["busy"] == (when != "idle")
        for name, times in zip(("search", "run"), zip(*timed, strict=True), strict=True):
            bench.report(f"a {name}, {when}, p50", statistics.median(times), "ms")
            bench.report(f"a {name}, {when}, p95", percentile(list(times), 0.95), "ms")


def _processor_ms(action: Callable[[], Any]) -> tuple[float, Any]:
    """The least of three, and the answer."""
    times = []
    for _ in range(3):
        began = time.process_time()
        answer = action()
        times.append((time.process_time() - began) * 1000)
    return min(times), answer


def bench_readers(bench: Bench) -> None:
    """From a file to its passages and their terms, against its library's bare text, in processor time."""
    books = {count: search_documents.sections(count) for count in (3, 100, 1000)}
    for extension, (write, bare) in search_documents.FORMATS.items():
        times = {}
        for count, book in books.items():
            (path := bench.directory / f"book.{extension}").write_bytes(write(book))
            times[count], read = _processor_ms(partial(read_source, {"path": str(path), "file_name": path.name}))
            floor, text = _processor_ms(partial(bare, path))
            words = " ".join(passage["text"] for passage in read["passages"]).split()
            assert words == text.split(), f"{extension} gave other words than its library"
            bench.report(f"{extension}, {count:,} sections (its library alone: {floor:.1f} ms)", times[count], "ms")
        bench.report(f"{extension}, ten times the size", times[1000] / times[100], "times", at_most=15)
