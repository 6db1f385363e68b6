"""What users stored in format 1 must open, whole, in every later version. Never regenerate these fixtures."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

import pytest

from devtools.client import Client
from devtools.databases import ROOT, SQLITE_FILE

STORED = Path(__file__).with_name("format-1")
LINES = ["부산 450.9890", "서울 1320.3300"]
SECRET = """
from apps.connections.models import Connection
from apps.connections.opening import unlock
print(unlock(Connection.objects.get(name="model")).redact("It is fixture-secret."))
"""
LATER_MIGRATION = """
from pathlib import Path
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("workflows", max(Path(__file__).parent.glob("0*.py")).stem)]
    operations = [
        migrations.RunSQL("alter table workflows_workflow add later text", "alter table workflows_workflow drop later"),
        migrations.RunSQL("update workflows_workflow set later = 'filled'", migrations.RunSQL.noop),
    ]
"""
RESTORE_WITH_MIGRATIONS_IN = """
import sys
from django.conf import settings
from django.core.management import call_command

sys.path.append(sys.argv[1])
settings.MIGRATION_MODULES = {"workflows": "later"}
call_command("migrate")
call_command("restore", sys.argv[2])
"""


@pytest.mark.profile("embedded")
def test_a_stored_workflow_file_runs(xgen):
    done = xgen.cli("run", STORED / "workflow.json", "--input", f"file={ROOT / 'examples/sales.csv'}")

    assert all(line in done.stdout for line in LINES)


@pytest.mark.profile("embedded")
def test_a_stored_home_opens(install):
    xgen = install(start=False, migrated=False)
    shutil.copytree(STORED / "home", xgen.home, dirs_exist_ok=True)
    with contextlib.closing(sqlite3.connect(xgen.home / SQLITE_FILE)) as database:
        database.executescript((STORED / "home/database.sql").read_text())

    assert_that_it_has_its_history_files_secrets_schedules_and_waiting_runs(xgen)


def test_a_stored_backup_is_restored_by_a_version_with_a_later_migration(install, tmp_path):
    xgen = install(start=False)
    shutil.copytree(ROOT / "apps/workflows/migrations", tmp_path / "later")
    (tmp_path / "later/9999_later.py").write_text(LATER_MIGRATION)

    xgen.python(RESTORE_WITH_MIGRATIONS_IN, tmp_path, STORED / "backup.zip")

    assert xgen.sql("select distinct later from workflows_workflow") == [("filled",)]
    assert_that_it_has_its_history_files_secrets_schedules_and_waiting_runs(xgen)


def assert_that_it_has_its_history_files_secrets_schedules_and_waiting_runs(xgen):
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
