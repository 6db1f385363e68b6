"""A DuckDB instance that can reach one folder and nothing else. All its methods block."""

import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.conf import settings

from apps.common.ids import new_id


class Stopped(Exception):
    """The work was cancelled."""


class Sandbox:
    """Serves one session at a time. Its folder holds that session's inputs, results and spilled data."""

    def __init__(self) -> None:
        import duckdb

        self.folder: Path = settings.SCRATCH_DIR.resolve() / f"tmp-tables-{new_id()}"
        self.stopped = threading.Event()
        self._database = duckdb.connect(
            config={
                "memory_limit": f"{settings.TABLE_MEMORY_MB}MiB",
                "temp_directory": str(self.folder / "spill"),
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "enable_external_file_cache": False,
                "allocator_background_threads": True,
            }
        )
        self._database.execute("SET GLOBAL TimeZone = 'UTC'")
        self._database.execute("SET allowed_directories = $1", [[str(self.folder)]])
        self._database.execute("SET enable_external_access = false; SET lock_configuration = true")
        self._cursor = self._database.cursor()

    def new_path(self, suffix: str = "") -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / f"{new_id()}{suffix}"

    def admit(self, source: Path, suffix: str = "") -> Path:
        """Bring a file within reach."""
        target = self.new_path(suffix)
        link(source, target)
        return target

    def execute(self, sql: str, values: Sequence[Any] = ()) -> Any:
        self.check()
        return self._cursor.execute(sql, values)

    def fetch(self, sql: str, values: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        return self.execute(sql, values).fetchall()

    def statement_types(self, sql: str) -> list[str]:
        return [statement.type.name for statement in self._cursor.extract_statements(sql)]

    def check(self) -> None:
        """Long Python loops call this, so that they can be cancelled as queries are."""
        if self.stopped.is_set():
            raise Stopped

    def stop(self) -> None:
        self.stopped.set()
        self._cursor.interrupt()

    def reset(self) -> None:
        """Forget the session: a new cursor has no temporary views or tables."""
        self._cursor.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        self._cursor = self._database.cursor()

    def close(self) -> None:
        self._database.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def link(source: Path, target: Path) -> None:
    try:
        target.hardlink_to(source)
    except OSError:  # another disk, or one without hard links
        shutil.copyfile(source, target)
