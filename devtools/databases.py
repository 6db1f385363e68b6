"""Migrated, empty databases that are made once and then copied."""

import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from filelock import FileLock

from devtools.services import Services

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".cache" / "databases"
SQLITE_FILE = "xgen.sqlite3"


def clean_environment() -> dict[str, str]:
    """This process's environment, without anything that would point XGEN at a real installation."""
    ours = ("XGEN_", "DATABASE_URL", "RABBITMQ_URL", "REDIS_URL", "QDRANT_", "DJANGO_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}


@cache
def schema_name() -> str:
    digest = hashlib.sha256()
    for path in sorted([*ROOT.glob("apps/*/migrations/0*.py"), ROOT / "xgen_web/settings.py", ROOT / "uv.lock"]):
        digest.update(path.read_bytes())
    return f"template_{digest.hexdigest()[:12]}"


def _migrate(home: str, **settings: str) -> None:
    env = {**clean_environment(), "XGEN_HOME": home, **settings}
    subprocess.run([sys.executable, "manage.py", "migrate", "--verbosity=0"], cwd=ROOT, env=env, check=True)


def _lock() -> FileLock:
    CACHE.mkdir(parents=True, exist_ok=True)
    return FileLock(CACHE / "lock")


def copy_sqlite(home: Path) -> None:
    template = CACHE / f"{schema_name()}.sqlite3"
    with _lock():
        if not template.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                _migrate(scratch)
                made = Path(scratch) / SQLITE_FILE
                with closing(sqlite3.connect(made)) as database:
                    database.execute("pragma wal_checkpoint(truncate)")
                made.replace(template)
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    shutil.copyfile(template, home / SQLITE_FILE)


def postgres_template(services: Services) -> str:
    name = schema_name()
    with FileLock(services.directory / f"{name}.lock"):
        if not services.has_database(name):
            unfinished = f"{name}_unfinished"
            services.sql(f"drop database if exists {unfinished}")
            services.sql(f"create database {unfinished}")
            with tempfile.TemporaryDirectory() as scratch:
                _migrate(scratch, DATABASE_URL=services.database_url(unfinished))
            services.sql(f"alter database {unfinished} rename to {name}")
    return name
