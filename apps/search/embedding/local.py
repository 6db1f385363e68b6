"""The built-in model: fetched and loaded on first use, and run on threads."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import TYPE_CHECKING

from django.conf import settings

from apps.common.errors import UserError
from apps.common.hooks import spawn
from apps.search import processes
from apps.search.embedding.model_files import FILES, MODEL, prepared_folder

if TYPE_CHECKING:
    from apps.search.embedding.encoder import Encoder

download_percent: int | None = None  # while this process is fetching the model

# Apart, so that a question never queues behind a document.
_passage_threads = ThreadPoolExecutor(settings.EMBEDDING_THREADS, thread_name_prefix="embed")
_question_threads = ThreadPoolExecutor(settings.EMBEDDING_THREADS + 1, thread_name_prefix="ask")
_loading: "asyncio.Future[Encoder] | None" = None


async def embed(texts: Sequence[str], *, urgent: bool) -> list[list[float]]:
    encode = (await encoder()).encode
    loop, threads = asyncio.get_running_loop(), _question_threads if urgent else _passage_threads
    return await asyncio.gather(*(loop.run_in_executor(threads, encode, text) for text in texts))


async def encoder() -> "Encoder":
    global _loading
    if _loading is None or (_loading.done() and (_loading.cancelled() or _loading.exception())):
        _loading = spawn(_load())
    return _loading.result() if _loading.done() else await asyncio.shield(_loading)


async def _load() -> "Encoder":
    folder = await asyncio.to_thread(prepared_folder)
    if not folder.exists():
        await _prepare()
    return await asyncio.to_thread(lambda: import_module("apps.search.embedding.encoder").Encoder(folder))


async def _prepare() -> None:
    global download_percent
    source = [settings.EMBEDDING_MODEL_DIR] if settings.EMBEDDING_MODEL_DIR else []
    reason, download_percent = "", 0
    try:
        async with processes.running("apps.search.embedding.model_files", *source) as process:
            assert process.stdout
            async for line in process.stdout:
                reason = line.decode().strip()
                download_percent = int(reason) if reason.isdigit() else download_percent
            if await process.wait() == 0:
                return
    finally:
        download_percent = None
    names = ", ".join(FILES)
    raise UserError(
        f"The search model could not be fetched ({reason}). On a closed network, copy {names} of {MODEL} "
        "into a folder and set XGEN_EMBEDDING_MODEL_DIR to it.",
        ko=f"검색 모델을 가져오지 못했습니다({reason}). 폐쇄망에서는 {MODEL}의 {names} 파일을 폴더에 복사한 뒤 "
        "XGEN_EMBEDDING_MODEL_DIR에 그 경로를 지정하세요.",
        code="search.no_model",
    )
