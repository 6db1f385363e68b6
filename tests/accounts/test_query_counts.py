"""No call that reads asks the database more often when there is more to show."""

import json

import pytest

from tests.accounts.crowd import crowd
from tests.accounts.routes import ROUTES
from tests.accounts.world import worlds_of

pytestmark = pytest.mark.profile("embedded")

MOST_QUERIES = 12
# The application in a process of its own, where no background service adds queries.
COUNT = """
import asyncio, json, os, sys
import httpx
from django.db.backends.utils import CursorWrapper
from apps.common import recent
from xgen_web.asgi import application

queries, execute, recent.LIFE_SECONDS = [], CursorWrapper._execute, 0
CursorWrapper._execute = lambda cursor, sql, *rest: queries.append(sql) or execute(cursor, sql, *rest)

async def count(client, path, token):
    for _ in range(2):  # the first fills the caches
        queries.clear()
        (await client.get(path, headers={"Authorization": f"Bearer {token}"})).raise_for_status()
    return len(queries)

async def main():
    client = httpx.AsyncClient(transport=httpx.ASGITransport(application), base_url="http://localhost/api/v1")
    print(json.dumps({name: await count(client, *call) for name, call in json.loads(sys.argv[1]).items()}), flush=True)
    os._exit(0)

asyncio.run(main())
"""


def test_every_get_takes_a_fixed_number_of_queries(install):
    xgen = install()
    with worlds_of(xgen) as new_world:
        world = new_world()
        calls = {
            route.path: (world.fill(route.path), (world.admin if route.rule == "admin" else world.owner).token)
            for route in ROUTES
            if route.method == "GET" and route.rule not in ("nobody", "anyone") and route.path.startswith("/")
        }
        counts = []
        for more in 1, 3:
            crowd(xgen, new_world, world, more)
            counts.append(json.loads(xgen.python(COUNT, json.dumps(calls))))

    few, many = counts
    assert many == few
    assert many["/workflows"] > 0
    assert {path: count for path, count in many.items() if count > MOST_QUERIES} == {}
