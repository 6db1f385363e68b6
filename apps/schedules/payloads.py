"""From the body of a webhook's call to a workflow's inputs."""

import asyncio
from typing import Any

from django.http import HttpRequest
from django.http.multipartparser import MultiPartParserError

from apps.common import exact_json
from apps.common.db import db
from apps.common.errors import UserError
from apps.schedules.models import Webhook
from apps.workflows.models import Blob
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.sdk.handles import handle_ids

FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")


async def inputs_of(request: HttpRequest, webhook: Webhook, declared: dict[str, str]) -> dict[str, Any]:
    """Senders add fields of their own, so those that are not inputs are left out.

    A file must come with the call: an id would let the sender read the files of whoever made the webhook.
    """
    whole = webhook.body_input
    try:
        if whole and declared.get(whole) == "file":
            return {whole: await _store(webhook, request.body, whole, request.content_type)}
        if whole and declared.get(whole) == "text":
            return {whole: request.body.decode(request.encoding or "utf-8")}
        fields = await _fields(request)
    except (exact_json.DecodeError, UnicodeError, MultiPartParserError) as error:
        raise UserError(f"The body cannot be read: {error}", ko=f"본문을 읽을 수 없습니다: {error}") from None
    if any(handle_ids(fields)):
        raise UserError("Send the file itself, not its handle.", ko="파일 핸들이 아닌 파일 자체를 보내세요.")
    if whole:
        return {whole: fields}
    if not isinstance(fields, dict):
        raise UserError("Send a JSON object or a form.", ko="JSON 객체나 폼을 보내세요.")
    inputs = {name: fields[name] for name, kind in declared.items() if name in fields and kind != "file"}
    for name, (upload, *_) in request.FILES.lists():
        if declared.get(name) == "file":
            content = await asyncio.to_thread(upload.read)
            inputs[name] = await _store(webhook, content, upload.name or name, upload.content_type)
    return inputs


async def _store(webhook: Webhook, content: bytes, name: str, content_type: str | None) -> str:
    saved = await StoredFiles(webhook.caller_id).save(content, name, content_type or "")
    await db(Blob.objects.filter(pk=saved.id).update, kept=False)  # it goes when its run does
    return saved.id


async def _fields(request: HttpRequest) -> Any:
    # curl and many senders label JSON as a form.
    if request.content_type in FORMS and not request.body.startswith((b"{", b"[")):
        return (await asyncio.to_thread(lambda: request.POST)).dict()
    return exact_json.loads(request.body or b"{}")
