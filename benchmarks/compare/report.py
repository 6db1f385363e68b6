"""The table of figures, and each target that they can decide."""

from collections.abc import Iterator

from benchmarks.compare.workloads import Figures
from benchmarks.harness import shown, verdict

RATE = "chain10, 32 clients, runs/s"
# (ours, the peer, figure, how many times better ours must be)
RATIOS = [
    ("xgen", "n8n-fast", RATE, 5),
    ("xgen", "n8n-fast", "chain10, one client, p50 ms", 3),
    ("xgen", "n8n-fast", "chain100, one client, p50 ms", 4),
    ("xgen", "n8n-fast", "slowio, s", 2),
    ("xgen", "n8n-fast", "slowio, peak MB", 3),
    ("xgen", "n8n-fast", "idle memory, MB", 3),
    ("xgen", "n8n-fast", "start to ready, s", 2),
    ("xgen-cluster", "n8n-queue", RATE, 8),
    ("xgen-cluster", "n8n-queue-fast", RATE, 3),
]
AT_MOST = {
    "fanout, p50 ms": 230,
    "slowio, s": 3.2,
    "slowio, peak MB": 400,
    "sockets, node to client, p95 ms": 20,
    "sockets, events lost": 0,
    "chain1000 against chain100, times": 12,
    "burst, runs lost": 0,
    "burst, editor p95 ms": 500,
    "10,000 waiting, worker slots held": 0,
    "soak, runs lost": 0,
    "soak, growth in MB": 10,
    "soak, growth in threads": 2,
    "soak, growth in files and connections": 2,
    "soak, editor p95 ms": 500,
}
AT_LEAST = {"sockets, fewest open": 1000}


def times_better(figure: str, ours: float, theirs: float) -> float:
    return ours / theirs if figure == RATE else theirs / ours


def table(results: dict[str, Figures]) -> Iterator[str]:
    """Markdown. Beside a peer's figure stands how many times better the XGEN of the same shape is."""
    yield f"| | {' | '.join(results)} |"
    yield "|---" * (len(results) + 1) + "|"
    for figure in dict.fromkeys(figure for figures in results.values() for figure in figures):
        cells = []
        for name, figures in results.items():
            cell = shown(figures[figure]) if figure in figures else ""
            ours = results.get("xgen-cluster" if "queue" in name else "xgen", {}).get(figure)
            if cell and ours and not name.startswith("xgen"):
                cell += f" ({times_better(figure, ours, figures[figure]):.1f}×)"
            cells.append(cell)
        yield f"| {figure} | {' | '.join(cells)} |"


def targets(results: dict[str, Figures]) -> Iterator[str]:
    for ours, peer, figure, factor in RATIOS:
        if all(figure in results.get(name, {}) for name in (ours, peer)):
            ratio = times_better(figure, results[ours][figure], results[peer][figure])
            yield f"{ours} against {peer}: {figure}: {ratio:.2f}× ({verdict(ratio, at_least=factor)})"
    for name in ("xgen", "xgen-cluster"):
        for figure, value in results.get(name, {}).items():
            if outcome := verdict(value, AT_MOST.get(figure), AT_LEAST.get(figure)):
                yield f"{name}: {figure}: {shown(value)} ({outcome})"
