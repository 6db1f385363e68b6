"""Made-up passages and vectors for the search benchmarks. Words follow Zipf's law, and vectors gather in topics."""

from collections.abc import Iterator

import numpy as np

DIMENSIONS = 384
SYLLABLES = "가나다라마바사아자차카타파하고노도로모보소오조초코토포호구누두루무부수우주추기니디리미비시이지치"


def passages(count: int, words: int = 60, seed: int = 1) -> Iterator[str]:
    """Korean and English in turn."""
    rng = np.random.default_rng(0)
    vocabularies = [
        np.array(["".join(rng.choice(list(letters), size)) for _ in range(30_000)])
        for letters, size in ((SYLLABLES, 3), ("abcdefghijklmnoprstu", 6))
    ]
    odds = np.cumsum(1 / np.arange(20, 30_020))
    rng = np.random.default_rng(seed)
    for number in range(count):
        yield " ".join(vocabularies[number % 2][np.searchsorted(odds, rng.random(words) * odds[-1])]) + "."


def vectors(count: int, seed: int = 1) -> np.ndarray:
    shared = np.random.default_rng(0)
    topics, basis = shared.normal(size=(300, 48)), shared.normal(size=(48, DIMENSIONS))
    rng = np.random.default_rng(seed)
    made = (topics[rng.integers(0, 300, count)] + rng.normal(size=(count, 48))) @ basis
    return made / np.linalg.norm(made, axis=1, keepdims=True)


def queue(collection_id: str, count: int) -> None:
    """Within an installation: queue `count` passages whose vectors are already known."""
    from django.db import transaction

    from apps.search import documents
    from apps.search.embedding.embedder import Embedder
    from apps.search.ingestion.reading import digest_of
    from apps.search.models import Embedding

    texts = list(passages(count))
    known = [
        Embedding(collection_id=collection_id, embedder=Embedder().key, digest=digest_of(text), vector=vector.tobytes())
        for text, vector in zip(texts, vectors(count).astype("<f2"), strict=True)
    ]
    tables = [
        documents.NewDocument(f"table {number}", source={"rows": [{"text": text, "metadata": {}} for text in rows]})
        for number, rows in enumerate(documents.in_batches(texts, 1000))
    ]
    with transaction.atomic():
        Embedding.objects.bulk_create(known, batch_size=500)
        documents.add(collection_id, tables)
