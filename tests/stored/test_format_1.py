"""What users stored in format 1 must open, whole, in every later version. Never regenerate these fixtures."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest

from devtools.client import Client
from devtools.databases import ROOT, SQLITE_FILE

pytestmark = pytest.mark.profile("embedded")

STORED = Path(__file__).with_name("format-1")
LINES = ["부산 450.9890", "서울 1320.3300"]
SECRET = """
from apps.connections.models import Connection
from apps.connections.opening import unlock
print(unlock(Connection.objects.get(name="model")).redact("It is fixture-secret."))
"""


def test_a_stored_workflow_file_runs(xgen):
    done = xgen.cli("run", STORED / "workflow.json", "--input", f"file={ROOT / 'examples/sales.csv'}")

    assert all(line in done.stdout for line in LINES)


def test_a_stored_home_opens_with_its_history_files_secrets_schedules_and_waiting_runs(install):
    xgen = install(start=False, migrated=False)
    shutil.copytree(STORED / "home", xgen.home, dirs_exist_ok=True)
    with contextlib.closing(sqlite3.connect(xgen.home / SQLITE_FILE)) as database:
        database.executescript((STORED / "home/database.sql").read_text())

    with Client(xgen.start().url, (STORED / "token").read_text()) as api:
        [workflow] = api.items("/workflows", q="월간 합계")
        run = api.items("/runs", workflow=workflow["id"])[-1]
        [schedule], [approval] = api.items(f"/workflows/{workflow['id']}/schedules"), api.items("/approvals")
        api.call("POST", f"/approvals/{approval['id']}/decide", {"approve": True})

        assert run["outputs"]["lines"] == LINES
        assert len(api.steps(run)) == 8
        assert api.get(f"/files/{run['outputs']['table']['id']}/content").content.startswith(b"PAR1")
        assert api.outputs(workflow["id"], **api.call("GET", f"/runs/{run['id']}/detail")["inputs"])["lines"] == LINES
        assert schedule["cron"] == "30 8 29 2 *"
        assert api.wait(approval["run"])["outputs"] == {"text": "0.3"}
    assert "fixture-secret" not in xgen.python(SECRET)
