import asyncio
import base64
import re
from collections.abc import Sequence

from apps.connections.providers.wire import Image, Message
from apps.workflows.sdk import Context, File, UserError

MAX_BYTES = 20 * 2**20  # in all; providers refuse larger requests
# Providers check the bytes against the declared type, and a file's name often says another.
SIGNATURES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"(?s)RIFF....WEBP",
}


async def user_message(ctx: Context, text: str, images: Sequence[File] = ()) -> Message:
    files = [await ctx.files.describe(image.id) for image in images]
    if sum(file.size for file in files) > MAX_BYTES:
        raise UserError(
            f"The images are larger than {MAX_BYTES >> 20} MB in all. Use smaller ones.",
            ko=f"이미지가 모두 합쳐 {MAX_BYTES >> 20}MB를 넘습니다. 더 작은 이미지를 쓰세요.",
            field="images",
        )
    return {"role": "user", "text": text, "images": [await _read(ctx, file) for file in files]}


async def _read(ctx: Context, file: File) -> Image:
    content = await asyncio.to_thread((await ctx.files.path(file)).read_bytes)
    for media_type, signature in SIGNATURES.items():
        if re.match(signature, content):
            return {"media_type": media_type, "base64": base64.b64encode(content).decode()}
    raise UserError(
        f"“{file.name}” is not a PNG, JPEG, GIF or WebP image.",
        ko=f"“{file.name}”은(는) PNG, JPEG, GIF, WebP 이미지가 아닙니다.",
        field="images",
    )
