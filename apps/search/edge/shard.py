"""One collection on disk: `state.json`, and the folder of the shard that it names."""

import asyncio
import json
import os
import shutil
from pathlib import Path
from typing import Any

import qdrant_edge as edge

from apps.common.hooks import spawn
from apps.common.ids import new_id
from apps.search import processes
from apps.search.edge import translate

STATE = "state.json"
OPTIMISE_AFTER_POINTS = 10_000  # below this, looking at every point takes a millisecond or two
OPTIMISE_AFTER_QUIET_SECONDS = 3
_BLOCK = 2**16


class Shard:
    def __init__(self, folder: Path, config: dict[str, Any] | None = None) -> None:
        """Open the collection in `folder`, or with a `config` make it."""
        self.folder = folder
        if config:
            parsed = translate.config(config)
            self.state: dict[str, Any] = {"config": config, "shard": new_id(), "has_deleted": False, "fresh": 0}
            self._path.mkdir(parents=True)
            self.edge = edge.EdgeShard.create(str(self._path), parsed)
            self._save()
        else:
            self.state = json.loads((folder / STATE).read_bytes())
            self.edge = edge.EdgeShard.load(str(self._path))
        self._remove_others()
        self._writing = asyncio.Lock()
        self._missed: list[edge.UpdateOperation] | None = None  # writes since the optimiser took its copy
        self._optimiser: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._optimise_when_quiet()

    @property
    def _path(self) -> Path:
        return self.folder / self.state["shard"]

    @property
    def is_optimising(self) -> bool:
        return self._optimiser is not None and not self._optimiser.done()

    def _save(self) -> None:
        with (draft := self.folder / "state.new").open("w") as file:
            json.dump(self.state, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.folder / STATE)

    def _remove_others(self) -> None:
        for path in self.folder.iterdir():
            if path.is_dir() and path != self._path:
                shutil.rmtree(path)

    async def write(self, operation: edge.UpdateOperation, *, points: int = 0, deletes: bool = False) -> None:
        """Edge logs a write before it returns, and replays its log after a crash."""
        async with self._writing:
            self.edge.update(operation)
            if self._missed is not None:
                self._missed.append(operation)
            before, self.state["fresh"] = self.state["fresh"], self.state["fresh"] + points
            if (deletes and not self.state["has_deleted"]) or before // 1000 != self.state["fresh"] // 1000:
                self.state["has_deleted"] |= deletes
                self.edge.flush()  # keeps the log, and so the next start, short
                self._save()
        self._optimise_when_quiet()

    def _optimise_when_quiet(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self.state["fresh"] >= OPTIMISE_AFTER_POINTS:
            self._timer = asyncio.get_running_loop().call_later(OPTIMISE_AFTER_QUIET_SECONDS, self.optimise)

    def optimise(self) -> None:
        if not self.is_optimising:
            self._optimiser = spawn(self._optimise())

    async def _optimise(self) -> None:
        """Edge answers nothing while it optimises, so another process optimises a copy, which then takes over."""
        copy = self.folder / new_id()
        try:
            async with self._writing:
                self.edge.flush()
                await asyncio.to_thread(shutil.copytree, self._path, copy, copy_function=_copy_sparse)
                self._missed, covered = [], self.state["fresh"]
            async with processes.running("apps.search.edge.optimise", copy) as process:
                if await process.wait() != 0:
                    raise RuntimeError(f"Optimising {self.folder.name} failed")
            async with self._writing:
                optimised = edge.EdgeShard.load(str(copy))
                for operation in self._missed:
                    optimised.update(operation)
                    await asyncio.sleep(0)
                optimised.flush()
                self.edge.close()
                self.edge = optimised
                self.state |= {"shard": copy.name, "fresh": self.state["fresh"] - covered}
                self._save()
        finally:
            self._missed = None
            await asyncio.to_thread(self._remove_others)
        self._optimise_when_quiet()

    async def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._optimiser:
            self._optimiser.cancel()
            await asyncio.wait([self._optimiser])
        self.edge.close()


def _copy_sparse(source: str, target: str) -> None:
    """Edge's files are mostly holes, which an ordinary copy would fill."""
    empty = bytes(_BLOCK)
    with Path(source).open("rb") as reader, Path(target).open("wb") as writer:
        while block := reader.read(_BLOCK):
            if block == empty:
                writer.seek(_BLOCK, os.SEEK_CUR)
            else:
                writer.write(block)
        writer.truncate()
        os.fsync(writer.fileno())
