"""The calls of Qdrant's REST API that XGEN makes, answered by Qdrant Edge. It is not a general server."""

import hmac
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import msgspec
import qdrant_edge as edge
from aiohttp import web

from apps.search.edge import translate
from apps.search.edge.shard import STATE, Shard
from apps.search.edge.translate import Json, only

COMPLETED = {"operation_id": 0, "status": "completed"}
_COLLECTION = r"/collections/{name:[\w-][\w.-]*}"


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Collections:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.opened: dict[str, Shard] = {}

    def exists(self, name: str) -> bool:
        return (self.folder / name / STATE).exists()

    def shard(self, name: str) -> Shard:
        if name not in self.opened:
            if not self.exists(name):
                raise Refusal(404, f"Not found: Collection `{name}` doesn't exist!")
            self.opened[name] = Shard(self.folder / name)
        return self.opened[name]

    async def names(self, _: str, __: Json) -> Json:
        return {"collections": [{"name": path.parent.name} for path in sorted(self.folder.glob(f"*/{STATE}"))]}

    async def create(self, name: str, body: Json) -> bool:
        if self.exists(name):
            raise Refusal(409, f"Wrong input: Collection `{name}` already exists!")
        self.opened[name] = Shard(self.folder / name, body)
        return True

    async def drop(self, name: str, _: Json) -> bool:
        existed = self.exists(name)
        if shard := self.opened.pop(name, None):
            await shard.close()
        (self.folder / name / STATE).unlink(missing_ok=True)
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return existed

    async def describe(self, name: str, _: Json) -> Json:
        shard = self.shard(name)
        info = shard.edge.info()
        return {
            "status": "yellow" if shard.is_optimising else "green",
            "optimizer_status": "ok",
            "points_count": info.points_count,
            "indexed_vectors_count": info.indexed_vectors_count,
            "segments_count": info.segments_count,
            "payload_schema": {},
            "config": {
                "params": shard.state["config"],
                "hnsw_config": {"m": 16, "ef_construct": 100, "full_scan_threshold": 10_000},
                "optimizer_config": {"default_segment_number": 0, "flush_interval_sec": 0},
            },
        }

    async def optimise(self, name: str, body: Json) -> bool:
        only(only(body, "optimizers_config")["optimizers_config"])
        self.shard(name).optimise()
        return True

    async def index_field(self, name: str, body: Json) -> Json:
        schema = getattr(edge.PayloadSchemaType, body["field_schema"].title())
        await self.shard(name).write(edge.UpdateOperation.create_field_index(body["field_name"], schema))
        return COMPLETED

    async def upsert(self, name: str, body: Json) -> Json:
        shard, points = self.shard(name), only(body, "points")["points"]
        sizes = {vector: dense["size"] for vector, dense in shard.state["config"]["vectors"].items()}
        if any(len(point["vector"][vector]) != size for point in points for vector, size in sizes.items()):
            raise ValueError("a vector has the wrong number of dimensions")
        operation = edge.UpdateOperation.upsert_points([translate.point(point) for point in points])
        replaces = bool(shard.edge.retrieve([point["id"] for point in points], False, False))
        await shard.write(operation, points=len(points), deletes=replaces)
        return COMPLETED

    async def delete(self, name: str, body: Json) -> Json:
        chosen = translate.points_filter(only(body, "filter")["filter"])
        assert chosen is not None
        await self.shard(name).write(edge.UpdateOperation.delete_points_by_filter(chosen), deletes=True)
        return COMPLETED

    async def count(self, name: str, body: Json) -> Json:
        only(body, "exact")
        return {"count": self.shard(name).edge.count(edge.CountRequest(exact=True))}

    async def query(self, name: str, body: Json) -> list[Json]:
        shard = self.shard(name)
        requests = [translate.query(search, has_deleted=shard.state["has_deleted"]) for search in body["searches"]]
        return [
            {"points": [{"id": hit.id, "version": 0, "score": hit.score} for hit in shard.edge.query(request)]}
            for request in requests
        ]


def application(collections: Collections, key: str) -> web.Application:
    def answering(call: Callable[[str, Json], Awaitable[Any]]) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            try:
                if not hmac.compare_digest(request.headers.get("api-key", "").encode(errors="replace"), key.encode()):
                    raise Refusal(401, "Invalid API key")
                body = msgspec.json.decode(await request.read() or b"{}")
                return _reply(200, {"status": "ok", "result": await call(request.match_info.get("name", ""), body)})
            except Refusal as refusal:
                return _reply(refusal.status, {"status": {"error": str(refusal)}})
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                return _reply(400, {"status": {"error": f"Wrong input: {error}"}})

        return handle

    app = web.Application(client_max_size=2**25)
    for method, path, call in (
        ("GET", "/collections", collections.names),
        ("PUT", _COLLECTION, collections.create),
        ("GET", _COLLECTION, collections.describe),
        ("PATCH", _COLLECTION, collections.optimise),
        ("DELETE", _COLLECTION, collections.drop),
        ("PUT", f"{_COLLECTION}/index", collections.index_field),
        ("PUT", f"{_COLLECTION}/points", collections.upsert),
        ("POST", f"{_COLLECTION}/points/delete", collections.delete),
        ("POST", f"{_COLLECTION}/points/count", collections.count),
        ("POST", f"{_COLLECTION}/points/query/batch", collections.query),
    ):
        app.router.add_route(method, path, answering(call))
    return app


def _reply(status: int, body: Json) -> web.Response:
    return web.Response(status=status, body=msgspec.json.encode(body), content_type="application/json")
