"""One of everything, made on first use by the owner and shared with the callers who hold a share."""

import json
import re
import secrets
from contextlib import contextmanager
from functools import cached_property

from devtools.client import Client
from devtools.mcp_peers import awkward_command
from devtools.processes import wait_until
from tests.harness import Flow, MockServer

MARK = "confidential"  # in every name, so that a leak shows
ENROL = """
import json, sys
from django.test import Client
from apps.accounts.people import add_person
from apps.accounts.tokens import issue_token
made = {}
for name in sys.argv[1:]:
    user = add_person(name, {"owner": "editor", "bystander": "runner"}.get(name, name.partition("+")[0]))
    browser = Client()
    browser.force_login(user)
    made[name] = user.pk, issue_token(user), browser.session.session_key
print(json.dumps(made))
"""


def embed(request):
    return {"data": [{"index": index, "embedding": [1, 0]} for index in range(len(request.json["input"]))]}


def rpc(client, method, **params):
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return client.post(f"{client.url}/mcp", json=request, headers={"Accept": "application/json"})


class World:
    kind, node, step, template = "workflow", "start", "1", "browser-research"

    def __init__(self, callers, service):
        self.callers, self.owner, self.admin, self.service = callers, callers["owner"], callers["admin"], service

    def fill(self, text):
        return re.sub(r"\{(\w+)\}", lambda name: str(getattr(self, name[1])), text)

    @property
    def new(self):
        return f"new-{secrets.token_hex(4)}"

    @property
    def marked(self):
        return f"{MARK}_{secrets.token_hex(4)}"

    def made(self, path, body):
        return self.owner.call("POST", path, body)["id"]

    def shared(self, kind, id):
        holders = {client.id: name.partition("+")[2] for name, client in self.callers.items() if "+" in name}
        shares = [{"user": user, "level": level} for user, level in holders.items()]
        self.admin.call("PUT", f"/shares/{kind}/{id}", {"shares": shares})
        return id

    @cached_property
    def workflow(self):
        return self.shared("workflow", self.owner.publish({**Flow().output(text=MARK), "name": self.marked}))

    @cached_property
    def version(self):
        return self.owner.items(f"/workflows/{self.workflow}/versions")[0]["id"]

    @cached_property
    def run(self):
        return self.owner.run(self.workflow)["id"]

    @cached_property
    def approval(self):
        workflow = self.shared("workflow", self.owner.publish(Flow().add("ask", "approval", title=MARK)))
        run = self.owner.wait(self.owner.start(workflow), "waiting")
        return self.owner.items("/approvals", run=run["id"])[0]["id"]

    @cached_property
    def schedule(self):
        return self.made(f"/workflows/{self.workflow}/schedules", {"every": 86400})

    @cached_property
    def webhook(self):
        return self.made(f"/workflows/{self.workflow}/webhooks", {"name": MARK})

    @cached_property
    def file(self):
        return self.shared("file", self.owner.upload(f"{MARK}.csv", f"{MARK}\n1\n"))

    @cached_property
    def common_file(self):
        file = self.owner.upload("common.csv", "n\n1\n")
        self.owner.call("PUT", f"/shares/file/{file}", {"shares": [{"user": None, "level": "use"}]})
        return file

    @cached_property
    def named_file(self):
        return self.shared("named_file", self.made("/named-files", {"name": self.marked, "file": self.file}))

    @cached_property
    def stored_table(self):
        return self.shared("table", self.made("/stored-tables", {"name": self.marked, "file": self.file}))

    @cached_property
    def table(self):
        stored = self.stored_table
        return next(item["table_id"] for item in self.owner.items("/stored-tables") if item["id"] == stored)

    @cached_property
    def connection(self):
        body = {"name": self.marked, "kind": "openai", "base_url": self.service, "api_key": "key"}
        return self.shared("connection", self.made("/connections", body))

    @cached_property
    def breaker(self):
        self.owner.run(Flow().add("get", "http.request", url=f"{self.service}/models"))
        return next(breaker["key"] for breaker in self.admin.items("/ops/breakers") if breaker["kind"] == "host")

    @cached_property
    def collection_name(self):
        name = self.marked
        self.shared("collection", self.made("/collections", {"name": name, "connection": "embeddings", "model": "m"}))
        return name

    @cached_property
    def collection(self):
        name = self.collection_name
        return next(item["id"] for item in self.owner.items("/collections") if item["name"] == name)

    @cached_property
    def document(self):
        path = f"/collections/{self.collection}/documents"
        self.owner.call("POST", path, {"documents": [{"name": MARK, "text": MARK}]})
        return wait_until(lambda: [item for item in self.owner.items(path) if item["status"] == "ready"], path)[0]["id"]

    @cached_property
    def mcp_server(self):
        body = {"name": self.marked, "kind": "stdio", "target": awkward_command()}
        return self.shared("mcp_server", self.admin.call("POST", "/mcp/servers", body)["id"])

    @cached_property
    def temp_table(self):
        name = self.marked
        rpc(self.owner, "tools/call", name="table_save", arguments={"name": name, "rows": [{"n": 1}]})
        return name

    @cached_property
    def token(self):
        self.owner.post("/tokens", json={"name": MARK}, headers=self.owner.as_browser).raise_for_status()
        return self.owner.items("/tokens")[0]["id"]

    @cached_property
    def member(self):
        return next(user["id"] for user in self.admin.items("/team") if user["username"] == "bystander")

    @cached_property
    def invitation(self):
        self.admin.call("POST", "/invitations", {"role": "runner", "note": MARK})
        return self.admin.call("GET", "/invitations")["items"][0]["id"]


@contextmanager
def worlds_of(xgen, names=("owner", "admin")):
    """Yields a function that makes a new World, in which these callers are enrolled."""
    callers = {"stranger": xgen.stranger()}
    for name, (id, token, session) in json.loads(xgen.python(ENROL, *names, "bystander")).items():
        callers[name] = client = Client(xgen.url, token)
        client.id, client.cookie = id, {"Authorization": "", "Cookie": f"sessionid={session}; csrftoken={'c' * 32}"}
        client.as_browser = {**client.cookie, "X-CSRFToken": "c" * 32}
    callers["stranger"].cookie = {}
    del callers["bystander"]
    with MockServer() as service:
        service.on("/embeddings", embed)
        service.on("/models", {"data": [{"id": "m"}]})
        body = {"name": "embeddings", "kind": "openai", "base_url": service.url, "api_key": "key"}
        connection = callers["admin"].call("POST", "/connections", body)["id"]
        callers["admin"].call("PUT", f"/shares/connection/{connection}", {"shares": [{"user": None, "level": "use"}]})
        yield lambda: World(callers, service.url)
