import asyncio
import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.accounts.models import User
from apps.common import hooks
from apps.common.db import db
from apps.common.errors import XgenError
from apps.search import documents, indexes
from apps.search.embedding import local
from apps.search.embedding.embedder import Embedder
from apps.search.evaluation import Case, evaluate
from apps.search.ingestion.leases import claim
from apps.search.ingestion.tending import tend
from apps.search.labelled_set import read_set
from apps.search.models import Collection
from apps.search.scratch_home import PREFIX


class Command(BaseCommand):
    help = "Measure search: index a folder's corpus.jsonl, run its queries.jsonl, and score them by its qrels.tsv."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["eval"])
        parser.add_argument("folder", type=Path)

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        if not settings.XGEN_HOME.name.startswith(PREFIX):
            raise CommandError("Run it as `xgen search eval`, which gives it a database of its own.")
        try:
            corpus, cases = read_set(folder)
            call_command("migrate", verbosity=0, skip_checks=True)
            self.stdout.write(json.dumps(asyncio.run(self._measure(corpus, cases))))
        except XgenError as error:
            raise CommandError(error.message) from None

    async def _measure(self, corpus: list[documents.NewDocument], cases: list[Case]) -> Any:
        try:
            owner = await db(User.objects.create, username="evaluation", is_system=True)
            collection = Collection(owner=owner, name="evaluation")
            await db(indexes.start_collection, collection, Embedder())
            await db(documents.add, collection.id, corpus)
            work = asyncio.create_task(tend((await db(claim, 1))[0]))
            while not (await asyncio.wait([work], timeout=3))[0]:
                ready = await db(collection.documents.filter(status=documents.Status.READY).count)
                percent = local.download_percent
                self._say(f"Indexed {ready} of {len(corpus)}" if percent is None else f"Fetching the model: {percent}%")
            work.result()
            for failed in await db(lambda: list(collection.documents.filter(status=documents.Status.FAILED))):
                if failed.error["code"] != "document.empty":
                    raise CommandError(failed.error["message"])
            self._say(f"Running {len(cases)} queries")
            return (await evaluate(collection.id, cases)).scores
        finally:
            for close in reversed(hooks.closers):
                await close()

    def _say(self, line: str) -> None:
        self.stderr.write(line, style_func=str)
