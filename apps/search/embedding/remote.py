"""Embeddings from an OpenAI-compatible connection."""

import asyncio
import math
from collections.abc import Sequence

import msgspec

from apps.common.errors import TransientError, UserError
from apps.connections import http
from apps.connections.connection_kinds.models import OpenAI
from apps.connections.opening import open_for
from apps.connections.providers import client

TIMEOUT_SECONDS = 120


class _Item(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Reply(msgspec.Struct):
    data: list[_Item]


async def embed(user_id: int, connection_name: str, model: str, texts: Sequence[str]) -> list[list[float]]:
    connection = await open_for(user_id, connection_name, OpenAI)
    body = msgspec.json.encode({"model": model, "input": texts, "encoding_format": "float"})
    try:
        async with (
            asyncio.timeout(TIMEOUT_SECONDS),
            client.call(connection, "/embeddings", body) as response,
        ):
            items = msgspec.json.decode(await http.read(response), type=_Reply).data
    except TimeoutError:
        raise TransientError(
            f"“{connection_name}” gave no embeddings within {TIMEOUT_SECONDS} s.",
            ko=f"“{connection_name}”이(가) {TIMEOUT_SECONDS}초 안에 임베딩을 보내지 않았습니다.",
        ) from None
    except msgspec.DecodeError:
        items = []
    vectors = [item.embedding for item in sorted(items, key=lambda item: item.index)]
    norms = [math.hypot(*vector) for vector in vectors]
    if len(vectors) != len(texts) or len(set(map(len, vectors))) != 1 or not all(0 < n < math.inf for n in norms):
        raise UserError(
            f"“{connection_name}” did not answer with one vector for each text. Is “{model}” an embedding model?",
            ko=f"“{connection_name}”이(가) 텍스트마다 벡터를 하나씩 보내지 않았습니다. "
            f"“{model}”이(가) 임베딩 모델인지 확인하세요.",
            code="search.bad_embeddings",
            field="model",
        )
    return [[value / norm for value in vector] for vector, norm in zip(vectors, norms, strict=True)]
