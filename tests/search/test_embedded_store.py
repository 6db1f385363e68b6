import asyncio
import os
import subprocess
import sys

import httpx
import psutil
import pytest

from apps.common.ids import new_id
from apps.search import hooks
from apps.search.store import location
from apps.search.store.calls import Store
from apps.search.store.shapes import MissingIndex, Point, Query
from tests.harness import wait_until


def points(numbers, document="d"):
    return [Point(number, [1, number], {number: 1}, {"document": document}) for number in numbers]


@pytest.fixture
async def name():
    await Store().create(name := f"edge_{new_id()}", 2)
    yield name
    await Store().drop(name)


async def test_a_killed_store_is_started_again_with_all_it_had_accepted(name):
    await Store().upsert(name, points(range(1, 41)))
    location._child.kill()

    assert await Store().count(name) == 40


async def test_writes_made_while_it_optimises_are_kept(name):
    store = Store()
    await store.upsert(name, points(range(1, 11), "old"))
    await store.optimise(name)
    written = 0
    while await store.status(name) == "yellow":
        written += 1
        await store.upsert(name, points([100 + written]))
        await store.delete_documents(name, ["old"])
        await asyncio.sleep(0.02)

    assert written > 1
    assert await store.count(name) == written
    assert list((await store.search(name, Query([], {101: 1, 5: 1}, 5, 5))).best) == [101]
    assert len([path for path in (location.folder() / "collections" / name).iterdir() if path.is_dir()]) == 1


async def test_it_needs_the_key_and_refuses_what_a_server_would(name):
    async with httpx.AsyncClient(base_url=await location.url(), headers={"api-key": location.api_key()}) as http:

        async def put(dense, indices):
            vector = {"dense": dense, "keyword": {"indices": indices, "values": [1] * len(indices)}}
            return (
                await http.put(f"/collections/{name}/points", json={"points": [{"id": 1, "vector": vector}]})
            ).status_code

        assert (await http.get("/collections", headers={"api-key": "other"})).status_code == 401
        assert [await put([1, None], [1]), await put([1, 2, 3], [1]), await put([1, 2], [4, 4])] == [400] * 3
        assert await Store().count(name) == 0
        assert await put([1, 2], [4]) == 200
    with pytest.raises(MissingIndex):
        await Store().count("absent")


def test_the_child_ends_with_a_parent_that_is_killed(tmp_path):
    code = (
        "import asyncio, django; django.setup()\n"
        "from apps.search.store import location\n"
        "async def main():\n"
        "    await location.url(); print(location._child.pid, flush=True); await asyncio.sleep(60)\n"
        "asyncio.run(main())"
    )
    environment = os.environ | {"XGEN_HOME": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=environment) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


async def test_the_health_row_does_not_start_the_store(monkeypatch):
    [row] = await hooks.qdrant()
    await location.url()
    assert "indexes" in (await row.probe())[0]

    monkeypatch.setattr(location, "_starting", None)

    assert "first used" in (await row.probe())[0]
    assert not location.is_started()
