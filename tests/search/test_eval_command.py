import json
import os
import subprocess
import sys

import pytest

from apps.common.errors import UserError
from apps.search.labelled_set import read_set
from tests.harness import ROOT

CORPUS = [
    {"_id": "doc one", "title": "환불", "text": "닷새 안에 처리한다."},
    {"_id": 2, "text": "Staff get a new laptop every three years."},
    {"_id": "blank", "text": ""},
]
QUERIES = [
    {"_id": "q1", "text": "환불 기간"},
    {"_id": "q2", "text": "노트북 교체 주기"},
    {"_id": "q3", "text": "unjudged"},
]


def labelled(folder, qrels="query-id\tcorpus-id\tscore\nq1\tdoc one\t1\nq2\t2\t1\nq2\tblank\t0\n"):
    folder.mkdir()
    for name, records in (("corpus", CORPUS), ("queries", QUERIES)):
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    (folder / "qrels.tsv").write_text(qrels)
    return folder


def test_it_scores_a_folder_with_no_server_and_leaves_nothing(tmp_path):
    folder = labelled(tmp_path / "set")
    (scratch := tmp_path / "tmp").mkdir()
    environment = os.environ | {"XGEN_HOME": str(tmp_path / "home"), "TMPDIR": str(scratch), "QDRANT_URL": "unused"}

    command = [sys.executable, "-m", "xgen_web", "search", "eval", folder]
    printed = subprocess.run(command, env=environment, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout

    assert {mode: row["ndcg@10"] for mode, row in json.loads(printed).items()} == {
        "hybrid": 1,
        "dense": 1,
        "keyword": 0.5,
    }
    assert not (tmp_path / "home").exists() and not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("qrels", "message"),
    [("q1,doc one,1", "Line 1 of qrels.tsv"), ("q9\t2\t1", "q9"), ("q1\tabsent\t1", "no document")],
)
def test_judgements_that_cannot_be_scored_are_refused(tmp_path, qrels, message):
    with pytest.raises(UserError, match=message):
        read_set(labelled(tmp_path / "set", qrels))
