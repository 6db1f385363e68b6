"""Rows are loaded into the schema that they were saved from, and reach today's by the usual migrations."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder


def applied_migrations() -> list[str]:
    return sorted(".".join(key) for key in MigrationRecorder(connection).applied_migrations())


@contextmanager
def schema_of(migrations: list[str]) -> Iterator[Apps]:
    """Take an empty database back to just these migrations, give its models, and then bring it up to date."""
    if unknown := set(migrations) - set(applied_migrations()):
        raise CommandError(f"The backup is from a newer version of XGEN (see the migration {min(unknown)}). Upgrade.")
    executor = MigrationExecutor(connection)
    loader = executor.loader
    in_order = executor.migration_plan(loader.graph.leaf_nodes(), clean_start=True)
    later = [migration for migration, _ in in_order if str(migration) not in migrations]
    try:
        if later:
            executor.migrate([], plan=[(migration, True) for migration in reversed(later)])
        yield loader.project_state([key for key in loader.graph.nodes if ".".join(key) in migrations]).apps
    finally:
        if later:
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
