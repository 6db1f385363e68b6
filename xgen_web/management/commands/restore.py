from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from apps.common.migrating import ensure_migrated
from xgen_web.backup.restoring import restore_backup


class Command(BaseCommand):
    help = "Load a backup into an empty installation of either profile."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *_: Any, file: Path, **__: Any) -> None:
        ensure_migrated()
        try:
            count, stopped = restore_backup(file)
        except OSError as error:
            raise CommandError(f"Nothing was restored: {error}") from error
        self.stdout.write(f"Restored {count:,} rows and their files.")
        if stopped:
            self.stdout.write(f"{stopped} runs may have gone on after the backup. They are failed, and can be resumed.")
