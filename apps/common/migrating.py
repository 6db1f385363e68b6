"""Bringing the database up to date, from any number of processes at once."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

ADVISORY_LOCK = int.from_bytes(b"xgen")


def is_migrated() -> bool:
    """Compares names only, since importing every migration would slow each start."""
    on_disk = {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }
    return on_disk <= MigrationRecorder(connection).applied_migrations().keys()


def ensure_migrated() -> None:
    # The check is locked too: SQLite refuses, without waiting, two first connections that both switch to WAL.
    with FileLock(settings.XGEN_HOME / "migrate.lock"):
        if is_migrated():
            return
        try:
            if connection.vendor == "postgresql":
                # Other hosts do not see the file lock. This one ends with the connection.
                connection.cursor().execute("select pg_advisory_lock(%s)", [ADVISORY_LOCK])
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        finally:
            connection.close()
