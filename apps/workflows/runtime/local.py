"""Running a workflow file in this process alone, beside any server and unseen by its workers."""

import asyncio
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from apps.accounts.models import User
from apps.common import exact_json
from apps.common.db import db
from apps.common.errors import Problems, UserError
from apps.common.validation import explain
from apps.workflows.engine.compiler import compile_document
from apps.workflows.engine.document import Document
from apps.workflows.engine.state import Stop
from apps.workflows.models import Blob, BlobUse, Run, Workflow
from apps.workflows.runtime import sweeper
from apps.workflows.runtime.events import Event, Watch
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.runtime.plans import draft_target
from apps.workflows.runtime.removal import delete_blobs, delete_workflow, unused
from apps.workflows.runtime.submission import Submission, checked_inputs
from apps.workflows.runtime.views import load_run
from apps.workflows.runtime.worker import worker

SYSTEM_USER = "xgen-run"


def system_user() -> User:
    return User.objects.get_or_create(
        username=SYSTEM_USER, is_system=True, defaults={"role": "admin", "password": "!"}
    )[0]


def read_document(written: Any) -> Document:
    """A workflow file that can run, or all that is wrong with it."""
    try:
        document = Document.model_validate(exact_json.plain(written))
    except ValidationError as error:
        raise Problems([explain(e, ".".join(map(str, e["loc"])) or "file") for e in error.errors()]) from None
    if problems := compile_document(document).problems:
        raise Problems(problems)
    return document


def temporary_workflow(document: Document) -> Workflow:
    return Workflow.objects.create(owner=system_user(), name=document.name, draft=document.as_file(), temporary=True)


def forget(workflow: Workflow) -> None:
    """Delete it with its run, and the files that nothing else keeps."""
    blob_ids = list(BlobUse.objects.filter(run__workflow=workflow).values_list("blob_id", flat=True))
    delete_workflow(workflow)
    delete_blobs(unused(Blob.objects.filter(pk__in=blob_ids)))


async def run_here(
    workflow: Workflow, inputs: Mapping[str, Any], on_event: Callable[[Event], None] = lambda _: None
) -> dict[str, Any]:
    """Run a temporary workflow to its end, and return the run. An input that is a `Path` is stored as a file."""
    user = workflow.owner
    target = await db(draft_target, workflow, user.pk)
    given = {name: await _stored(value, user) if isinstance(value, Path) else value for name, value in inputs.items()}
    checked = await checked_inputs(target, user.pk, given)
    run_id = (await Submission(target, user.pk, checked, "cli", {}).submit(lane="local"))["id"]
    with Watch(run_id) as watch:
        relay = asyncio.create_task(_relay(watch, on_event))
        try:
            return await _drive(run_id)
        finally:
            await asyncio.sleep(0)
            relay.cancel()


async def _drive(run_id: str) -> dict[str, Any]:
    """Be this run's worker and sweeper."""
    while (run := await db(load_run, run_id))["status"] not in Run.FINAL:
        if task := await worker.take(run_id, "local"):
            try:
                await asyncio.wait([task])
            except asyncio.CancelledError:
                for held in [held for held in worker.held if held.run_id == run_id]:
                    held.stop(Stop.CANCEL)
                await asyncio.wait([task])
        else:
            await asyncio.sleep(sweeper.INTERVAL_SECONDS)
            await db(sweeper.wake_if_due, run_id)
    return run


async def _relay(watch: Watch, on_event: Callable[[Event], None]) -> None:
    while True:
        for event in await watch.take(60):
            on_event(event)


async def _stored(path: Path, user: User) -> str:
    files = StoredFiles(user.pk)
    with files.scratch() as folder:
        try:
            copy = await asyncio.to_thread(shutil.copyfile, path, folder / "input")
        except OSError as error:
            raise UserError(f"Cannot read {path}: {error.strerror}.", ko=f"{path} 파일을 읽을 수 없습니다.") from None
        handle = await files.save(copy, path.name)
    await db(Blob.objects.filter(pk=handle.id).update, kept=False)
    return handle.id
