"""What the parsing nodes share: their source, its limit, and paths into the result."""

import asyncio
import json
from collections.abc import Callable
from typing import Any, TypeVar

from apps.common import exact_json
from apps.common.errors import TooLarge
from apps.connections import charsets
from apps.workflows.sdk import Context, File, NodeParams, UserError, param
from apps.workflows.sdk.handles import is_file

T = TypeVar("T")

MAX_BYTES = 16 * 2**20
WIRED_OUTPUTS = ("body", "text", "file")
QUICK_BYTES = 2**14


class Source(NodeParams):
    source: File | str | None = param(
        ("Text or file", "텍스트 또는 파일"),
        None,
        widget="textarea",
        help=("Empty: the body, text or file of the node wired in.", "비우면 앞 노드의 body, text, file을 읽습니다."),
    )
    encoding: str = param(
        ("Encoding", "인코딩"),
        "",
        help=(
            "Of a file, such as cp949. Empty: detected.",
            "파일의 인코딩입니다(예: cp949). 비우면 자동으로 감지합니다.",
        ),
        advanced=True,
    )

    async def text(self, ctx: Context) -> str:
        given, files = _wired_in(ctx) if self.source is None else self.source, ctx.files
        source = given if isinstance(given, str) else await files.describe(given.id)
        if (len(source) if isinstance(source, str) else source.size) > MAX_BYTES:
            raise TooLarge(
                f"The document is larger than the limit of {MAX_BYTES >> 20} MB.",
                ko=f"문서가 한도인 {MAX_BYTES >> 20}MB보다 큽니다.",
                field="source",
            )
        if isinstance(source, str):
            return source.removeprefix("\ufeff")
        path = await files.path(source)
        return await asyncio.to_thread(lambda: charsets.decode(path.read_bytes(), self.encoding))


def _wired_in(ctx: Context) -> File | str:
    offered = [outputs[name] for _, _, outputs in ctx.inputs for name in WIRED_OUTPUTS if outputs.get(name) is not None]
    if len(offered) != 1:
        raise UserError(
            "Say what to read, or wire in one node that gives a body, a text or a file.",
            ko="읽을 내용을 지정하거나, body·text·file을 내보내는 노드 하나를 앞에 연결하세요.",
            field="source",
        )
    value = offered[0]
    return (
        File.model_validate(value) if is_file(value) else value if isinstance(value, str) else exact_json.dumps(value)
    )


def fetched_from(ctx: Context) -> str:
    """The address that the node wired in got its document from, if it says."""
    return next((outputs["url"] for _, _, outputs in ctx.inputs if isinstance(outputs.get("url"), str)), "")


async def off_loop(size: int, function: Callable[..., T], *args: Any) -> T:
    """Parse a big document on a thread. For a small one the hand-over would cost more than the work."""
    return function(*args) if size < QUICK_BYTES else await asyncio.to_thread(function, *args)


def malformed(language: str, reason: object) -> UserError:
    return UserError(
        f"This is not valid {language}: {reason}",
        ko=f"올바른 {language}이(가) 아닙니다: {reason}",
        code="parse.malformed",
        field="source",
    )


def parse_json(text: str) -> Any:
    try:
        return exact_json.loads(text)
    except exact_json.DecodeError as error:
        reason = str(error)
    try:
        json.loads(text)  # the fast parser names no line
    except (ValueError, RecursionError) as error:
        reason = str(error)
    raise malformed("JSON", reason)


def value_at(data: Any, path: str, field: str, *, missing_ok: bool = False) -> Any:
    """Follow a path such as `data.items.0`."""
    for key in filter(None, path.strip().split(".")):
        if isinstance(data, dict) and key in data:
            data = data[key]
        elif isinstance(data, list) and key.isdecimal() and int(key) < len(data):
            data = data[int(key)]
        elif missing_ok:
            return None
        else:
            there = ", ".join(list(data)[:20]) if isinstance(data, dict) else "-"
            raise UserError(
                f"There is no “{key}” on the path {path}. The names there are: {there}.",
                ko=f"경로 {path}에 “{key}”이(가) 없습니다. 그 위치의 이름: {there}.",
                code="parse.no_such_path",
                field=field,
            )
    return data
