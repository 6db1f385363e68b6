"""A folder in BEIR's layout: corpus.jsonl, queries.jsonl and qrels.tsv."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from apps.common import exact_json
from apps.common.errors import UserError
from apps.search.documents import NewDocument
from apps.search.evaluation import Case
from apps.search.readers.plain import decode


def read_set(folder: Path) -> tuple[list[NewDocument], list[Case]]:
    """Documents are named by their place in the corpus, since an id may be any text."""
    corpus, queries = _records(folder / "corpus.jsonl"), _records(folder / "queries.jsonl")
    names = {document_id: str(number) for number, document_id in enumerate(corpus)}
    documents = [
        NewDocument(names[document_id], source={"title": str(record.get("title") or ""), "text": record["text"]})
        for document_id, record in corpus.items()
    ]
    gains: dict[str, dict[object, float]] = defaultdict(dict)
    for query_id, document_id, gain in _judgements(folder / "qrels.tsv"):
        if query_id not in queries:
            raise UserError(f"qrels.tsv names the query “{query_id}”, which queries.jsonl does not have.")
        if gain > 0:
            gains[query_id][names.get(document_id, ("absent", document_id))] = gain
    if not any(isinstance(unit, str) for judged in gains.values() for unit in judged):
        raise UserError("qrels.tsv marks no document of corpus.jsonl as relevant.")
    return documents, [Case(queries[query_id]["text"], judged) for query_id, judged in gains.items()]


def _text(path: Path) -> str:
    try:
        return decode(path)
    except (OSError, UserError) as error:
        raise UserError(f"{path} cannot be read: {getattr(error, 'strerror', error)}") from None


def _records(path: Path) -> dict[str, dict[str, Any]]:
    records = {}
    for number, line in enumerate(io.StringIO(_text(path), newline=None), 1):
        if not line.strip():
            continue
        try:
            record = exact_json.loads(line)
        except exact_json.DecodeError:
            record = None
        if not isinstance(record, dict) or "_id" not in record or not isinstance(record.get("text"), str):
            raise UserError(f"Line {number} of {path.name} is not a JSON object with “_id” and “text”.")
        if (record_id := str(record["_id"]).strip()) in records:
            raise UserError(f"Line {number} of {path.name} repeats the id “{record_id}”.")
        records[record_id] = record
    return records


def _judgements(path: Path) -> Iterator[tuple[str, str, float]]:
    rows = csv.reader(io.StringIO(_text(path), newline=None), delimiter="\t")
    for number, row in enumerate((row for row in rows if any(map(str.strip, row))), 1):
        try:
            query_id, document_id, score = map(str.strip, row)
            if number == 1 and score[:1].isalpha():
                continue
            if not math.isfinite(gain := float(score)):
                raise ValueError(score)
        except ValueError:
            raise UserError(
                f"Line {rows.line_num} of qrels.tsv is not a query id, a document id and a score, with tabs between."
            ) from None
        yield query_id, document_id, gain
