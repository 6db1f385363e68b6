"""From a tool's result to plain data."""

import base64
import json
import mimetypes
from typing import TYPE_CHECKING, Any

from apps.common import exact_json
from apps.common.errors import UserError
from apps.workflows.sdk import File, Files

if TYPE_CHECKING:
    from mcp.types import CallToolResult


def result_text(result: "CallToolResult") -> str:
    texts = []
    for part in result.content:
        if part.type == "text":
            texts.append(part.text)
        elif part.type == "resource_link":
            texts.append(f"[{part.name}]({part.uri})")
        elif part.type == "resource" and hasattr(part.resource, "text"):
            texts.append(part.resource.text)
    if not texts and result.structured_content is not None:
        return exact_json.dumps(result.structured_content)
    return "\n".join(texts)


def result_data(result: "CallToolResult", text: str) -> Any:
    """The structured result, or else the text read as a JSON object or list."""
    structured = result.structured_content
    try:
        # The SDK reads numbers as floats. Servers repeat the result as text, which still has every digit.
        if text.lstrip()[:1] in ("{", "[") and (structured is None or json.loads(text) == structured):
            return exact_json.loads(text)
    except (ValueError, RecursionError, exact_json.DecodeError):
        pass
    return exact_json.plain(structured)


async def result_files(result: "CallToolResult", tool: str, files: Files) -> list[File]:
    """Images, audio and binary resources, stored as files."""
    saved: list[File] = []
    for part in result.content:
        holder: Any = getattr(part, "resource", part)
        encoded = getattr(holder, "data", None) or getattr(holder, "blob", None)
        if not encoded:
            continue
        try:
            content = base64.b64decode(encoded, validate=True)
        except ValueError:
            raise UserError(
                f"{tool} returned a file that is not base64.",
                ko=f"{tool}이(가) base64가 아닌 파일을 반환했습니다.",
                code="mcp.rubbish",
            ) from None
        content_type = (holder.mime_type or "application/octet-stream")[:100]
        name = f"{tool[:100]}-{len(saved) + 1}{mimetypes.guess_extension(content_type) or ''}"
        saved.append(await files.save(content, name, content_type))
    return saved
