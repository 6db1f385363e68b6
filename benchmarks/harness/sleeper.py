"""GET /sleep?ms=200&tag=x answers {"tag": "x"} after the delay."""

import asyncio
import sys

from aiohttp import web


async def sleep(request: web.Request) -> web.Response:
    await asyncio.sleep(min(int(request.query.get("ms", 0)), 60_000) / 1000)
    return web.json_response({"tag": request.query.get("tag", "")})


if __name__ == "__main__":
    app = web.Application()
    app.add_routes([web.get("/sleep", sleep)])
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), backlog=2048, print=None)
