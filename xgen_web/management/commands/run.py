import asyncio
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from apps.common import exact_json
from apps.common.db import db
from apps.common.errors import Problems, UserError, XgenError
from apps.common.migrating import ensure_migrated
from apps.workflows.engine.document import Document
from apps.workflows.runtime.events import Event
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.runtime.local import forget, read_document, run_here, temporary_workflow
from apps.workflows.sdk.handles import handle_ids
from xgen_web import process


class Command(BaseCommand):
    help = "Run a workflow file, and print the run as JSON. It needs no server, and disturbs none."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("flow", type=Path, metavar="FLOW.json")
        parser.add_argument("--input", action="append", default=[], metavar="NAME=VALUE", help="a file takes a path")
        parser.add_argument("--save", type=Path, metavar="DIR", help="write the files and tables in its outputs here")

    def handle(self, *, flow: Path, input: list[str], save: Path | None, **_: Any) -> None:
        process.use_fast_loop()
        try:
            document = read_document(_read(flow))
            inputs = _inputs(document, input)
            ensure_migrated()
            run = asyncio.run(_run(document, inputs, save))
        except XgenError as error:
            problems = error.problems if isinstance(error, Problems) else [error]
            raise CommandError("\n".join(map(_located, problems)), returncode=2) from None
        sys.stdout.buffer.write(exact_json.pretty(run).encode() + b"\n")
        sys.stdout.flush()
        sys.exit(run["status"] != "succeeded")


def _read(flow: Path) -> Any:
    try:
        return exact_json.loads(flow.read_text("utf-8-sig"))
    except (OSError, UnicodeError, exact_json.DecodeError) as error:
        raise UserError(f"Cannot read {flow} as JSON in UTF-8: {error}") from None


def _inputs(document: Document, pairs: list[str]) -> dict[str, Any]:
    declared = [item for node in document.nodes if node.type == "start" for item in node.params.get("inputs", [])]
    types = {item["name"]: item.get("type") for item in declared}
    inputs: dict[str, Any] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise UserError(f"Write --input as NAME=VALUE, not {pair!r}.")
        try:
            inputs[name] = {"file": Path, "json": exact_json.loads}.get(types.get(name) or "", str)(text)  # type: ignore[operator]
        except exact_json.DecodeError as error:
            raise UserError(f"The input “{name}” must be JSON: {error}") from None
    return inputs


def _located(problem: XgenError) -> str:
    where = ".".join(filter(None, (problem.node, problem.field))) if problem.node else ""
    return f"{where}: {problem.message}" if where else problem.message


def _show(event: Event) -> None:
    data = event.data
    if event.name == "log":
        print(f"{data['node']}: {data['message']}", file=sys.stderr)
    elif event.name == "stage" and data["node"] and not data["path"]:
        detail = data["error"]["message"] if "error" in data else "/".join(map(str, data.get("progress", {}).values()))
        print(f"{data['node']}: {data['status']} {detail}".rstrip(), file=sys.stderr)


async def _run(document: Document, inputs: dict[str, Any], save: Path | None) -> dict[str, Any]:
    workflow = await db(temporary_workflow, document)
    try:
        run = await run_here(workflow, inputs, _show)
        if save:
            await _save(run["outputs"], save, StoredFiles(workflow.owner_id))
        return run
    finally:
        await db(forget, workflow)
        await process.close()


async def _save(outputs: Any, folder: Path, files: StoredFiles) -> None:
    taken = set[str]()
    for blob_id in dict.fromkeys(handle_ids(outputs)):
        name = (await files.describe(blob_id)).name
        name = f"{blob_id}-{name}" if name in taken else name
        taken.add(name)
        await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
        await asyncio.to_thread(shutil.copyfile, await files.path(blob_id), folder / name)
