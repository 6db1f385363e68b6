"""Many of everything that a list can show, made through the API."""

from concurrent.futures import ThreadPoolExecutor

from devtools.processes import wait_until
from tests.harness import Flow

COMMON = ("run", "approval", "schedule", "webhook", "named_file", "stored_table", "connection", "invitation")
RARE = ("collection_name", "mcp_server")
PEOPLE = """
import secrets, sys
from apps.accounts.people import add_person
for _ in range(int(sys.argv[1])):
    add_person("person-" + secrets.token_hex(6), "editor")
"""


def crowd(xgen, new_world, world, count):
    """Add `count` of each kind, a twentieth as many collections and MCP servers, and `count` children to `world`."""
    owner, workflow = world.owner, f"/workflows/{world.workflow}"
    documents = f"/collections/{world.collection}/documents"

    def add(number):
        other = new_world()
        for kind in (*COMMON, *(() if number % 20 else RARE)):
            getattr(other, kind)
        owner.run(world.workflow)
        owner.call("POST", f"{workflow}/schedules", {"every": 86400})
        owner.call("POST", f"{workflow}/webhooks", {})
        owner.post("/tokens", json={"name": world.new}, headers=owner.as_browser).raise_for_status()

    xgen.python(PEOPLE, count)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(add, range(count)))
    for _ in range(count):
        revision = owner.call("GET", workflow)["revision"]
        owner.call("PUT", workflow, {"revision": revision, "document": Flow(world.marked).output(text=world.marked)})
        owner.publish(world.workflow)
    owner.call("POST", documents, {"documents": [{"name": world.new, "text": world.new} for _ in range(count)]})
    wait_until(lambda: all(item["status"] == "ready" for item in owner.items(documents)), documents, timeout=300)
