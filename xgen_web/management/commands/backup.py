from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from apps.common.migrating import is_migrated
from xgen_web.backup.saving import save_backup


class Command(BaseCommand):
    help = "Save everything into one file. The installation may keep running."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *_: Any, file: Path, **__: Any) -> None:
        if not is_migrated():
            raise CommandError(
                "The database is empty or not migrated. Check XGEN_HOME and DATABASE_URL, or run: xgen migrate"
            )
        try:
            count, lost = save_backup(file)
        except OSError as error:
            raise CommandError(f"{file} was not written: {error}") from error
        self.stdout.write(f"Saved {count:,} rows and their files to {file} ({file.stat().st_size:,} bytes).")
        if lost:
            names = ", ".join(blob.name for blob in lost[:10])
            raise CommandError(f"Storage lacks {len(lost)} files, so the backup does too: {names}. Run: xgen doctor")
