import shutil
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from apps.common.errors import NotFound
from apps.common.ids import new_id
from apps.tables import data
from apps.workflows.sdk import File


class FolderFiles:
    """`sdk.Files` on a folder, for tests of the data functions alone."""

    def __init__(self, folder):
        self.folder = folder
        self.stored = {}

    async def describe(self, blob_id):
        if blob_id not in self.stored:
            raise NotFound("No such file.")
        return self.stored[blob_id]

    async def path(self, handle):
        return self.folder / (await self.describe(getattr(handle, "id", handle))).id

    async def save(self, source, name, content_type=""):
        target = self.folder / new_id()
        target.write_bytes(source) if isinstance(source, bytes) else shutil.move(source, target)
        self.stored[target.name] = File(
            id=target.name, name=name, size=target.stat().st_size, content_type=content_type
        )
        return self.stored[target.name]

    @contextmanager
    def scratch(self):
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            yield Path(folder)


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return FolderFiles(tmp_path_factory.mktemp("blobs"))


@pytest.fixture(scope="session")
def read(files):
    """`await read(text or bytes, **options)`: the result, with all its `rows` as lists, its `types` and its `notes`."""

    class Result:
        def __init__(self, found, rows):
            self.table, self.reading = found.table, found.reading
            self.rows = [list(row.values()) for row in rows]
            self.types = {column.name: column.type for column in found.table.columns}
            self.names = list(self.types)
            self.notes = " ".join(note.message for note in found.reading.notes)

        def column(self, name):
            return [row[self.names.index(name)] for row in self.rows]

    async def read(content, name="data.csv", **options):
        file = await files.save(content.encode() if isinstance(content, str) else content, name)
        found = await data.read_file(files, file, data.ReadOptions(**options))
        return Result(found, await data.rows(files, found.table, 10**6))

    return read


@pytest.fixture
def analyst(xgen):
    """An editor with nothing yet, since named files and stored tables go by their names."""
    return xgen.client("editor", f"analyst-{new_id()}")


@pytest.fixture
def database(services):
    """A Postgres database of the test's own: its `connection`, and `sql` to fill it."""
    services.sql(f"create database {(name := f'ledger_{new_id()}')}")
    connection = {"kind": "postgres", "host": "127.0.0.1", "port": services.ports["postgres"], "database": name}
    yield SimpleNamespace(
        connection=connection | {"username": "xgen", "password": services.password},
        sql=partial(services.sql, database=name),
    )
    services.sql(f"drop database {name} with (force)")
