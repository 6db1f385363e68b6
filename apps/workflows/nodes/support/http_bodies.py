"""Request bodies of the HTTP node."""

from collections.abc import Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from apps.common import exact_json
from apps.common.lazy import load
from apps.workflows.nodes.support.stored import stored_file, with_all_rows
from apps.workflows.sdk import Files
from apps.workflows.sdk.handles import is_file, is_table

if TYPE_CHECKING:
    from apps.workflows.nodes.http_request import Params
    from apps.workflows.nodes.support.http_exchange import Request

ESCAPES = str.maketrans({'"': "%22", "\n": "%0A", "\r": "%0D", "\\": "%5C"})
FORM = "application/x-www-form-urlencoded"


def as_text(value: Any) -> str:
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value if isinstance(value, str) else exact_json.dumps(value)


def flatten(fields: Mapping[str, Any]) -> dict[str, list[str]]:
    """A list repeats its name, and an empty value (null) leaves it out."""
    return {name: [as_text(item) for item in _listed(value)] for name, value in fields.items() if value is not None}


def _listed(value: Any) -> list[Any]:
    return [item for item in (value if isinstance(value, list) else [value]) if item is not None]


async def encode_body(params: "Params", request: "Request", files: Files) -> tuple[Any, dict[str, str]]:
    """The body as aiohttp takes it, and the headers with its type. Files are streamed."""
    stated = next((value for name, value in request.headers.items() if name.lower() == "content-type"), "")
    headers = {name: value for name, value in request.headers.items() if name.lower() != "content-type"}
    form = request.form or (request.body if isinstance(request.body, dict) else {})
    data: Any
    if params.method in ("GET", "HEAD") or (params.body_type == "auto" and request.body in (None, "")):
        data, content_type = None, ""
    elif params.body_type == "json":
        data, content_type = exact_json.dump_bytes(await with_all_rows(form, files, "form")), "application/json"
    elif params.body_type == "multipart":
        data = await _multipart(form, files)
        content_type = stated = data.content_type  # it names the boundary
    elif params.body_type == "file" or is_file(request.body):
        data = await _file_part(params.file or request.body, files)
        content_type = data.content_type
    elif params.body_type == "form" or (stated.startswith(FORM) and isinstance(request.body, dict)):
        data, content_type = urlencode(flatten(form), doseq=True).encode(), FORM
    elif params.body_type == "xml":
        data, content_type = params.xml.encode(), "application/xml; charset=utf-8"
    elif isinstance(request.body, str):
        data = request.body.encode()
        content_type = "application/json" if _is_json(request.body) else "text/plain; charset=utf-8"
    else:
        data, content_type = (
            exact_json.dump_bytes(await with_all_rows(request.body, files, "body")),
            "application/json",
        )
    return data, headers | ({"Content-Type": stated or content_type} if stated or content_type else {})


def _is_json(text: str) -> bool:
    try:
        return isinstance(exact_json.loads(text), dict | list)
    except exact_json.DecodeError:
        return False


async def _multipart(form: Mapping[str, Any], files: Files) -> Any:
    writer = (await load("aiohttp")).MultipartWriter("form-data")
    for name, value in form.items():
        for item in _listed(value):
            if is_file(item) or is_table(item):
                part = writer.append_payload(await _file_part(item, files))
                naming = {"name": name, "filename": part.filename}
            else:
                part, naming = writer.append(as_text(item)), {"name": name}
            # As browsers write them: UTF-8, with only quotes and line breaks escaped.
            quoted = (f'{key}="{text.translate(ESCAPES)}"' for key, text in naming.items())
            part.headers["Content-Disposition"] = "; ".join(["form-data", *quoted])
    return writer


async def _file_part(source: Any, files: Files) -> Any:
    file = await stored_file(source, files, "file")
    return (await load("apps.workflows.nodes.support.file_payload")).FilePayload(await files.path(file), file)
