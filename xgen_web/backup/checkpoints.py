"""Agents' memory and pauses. LangGraph's tables differ between the databases, so they go through its own interface."""

from collections import defaultdict
from typing import Any
from zipfile import ZipFile

from apps.agents.agent import checkpoints
from xgen_web.backup.archive import read_batches, write_records

serde = checkpoints.PLAIN_DATA


async def save(archive: ZipFile, threads: list[str]) -> None:
    try:
        async with checkpoints.checkpointer() as saver:
            for thread in threads:
                found = [saved async for saved in saver.alist({"configurable": {"thread_id": thread}})]
                records = (serde.dumps_typed(saved._asdict()) for saved in reversed(found))
                write_records(archive, f"checkpoints/{thread}", records)
    finally:
        await checkpoints.close()


async def load(archive: ZipFile) -> None:
    try:
        async with checkpoints.checkpointer() as saver:
            for batch in read_batches(archive, "checkpoints"):
                for record in batch:
                    await _put(saver, **serde.loads_typed(record))
    finally:
        await checkpoints.close()


async def _put(
    saver: Any, config: Any, checkpoint: Any, metadata: Any, parent_config: Any, pending_writes: Any
) -> None:
    first = {"configurable": {name: config["configurable"][name] for name in ("thread_id", "checkpoint_ns")}}
    await saver.aput(parent_config or first, checkpoint, metadata, checkpoint["channel_versions"])
    by_task = defaultdict(list)
    for task, channel, value in pending_writes or ():
        by_task[task].append((channel, value))
    for task, writes in by_task.items():
        await saver.aput_writes(config, writes, task)
