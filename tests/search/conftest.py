import pytest

from apps.common.ids import new_id
from tests.harness import wait_until


class Collection:
    """A collection, as one client sees it over HTTP."""

    def __init__(self, api, created=None, **settings):
        self.api = api
        created = created or api.call("POST", "/collections", {"name": f"자료 {new_id()[-8:]}", **settings})
        self.id, self.name, self.path = created["id"], created["name"], f"/collections/{created['id']}"

    def seen_by(self, api):
        return Collection(api, {"id": self.id, "name": self.name})

    def state(self):
        return self.api.call("GET", self.path)

    def settle(self):
        wait_until(lambda: not self.state()["busy"], timeout=180)
        return self

    def queue(self, texts, **more):
        documents = [{"name": name, "text": text, **more} for name, text in texts.items()]
        return self.api.call("POST", f"{self.path}/documents", {"documents": documents})["items"]

    def add(self, texts, **more):
        self.queue(texts, **more)
        return self.settle()

    def upload(self, name, content):
        assert self.api.post(f"{self.path}/files", files={"file": (name, content)}).status_code == 202

    def documents(self):
        return {document["name"]: document for document in self.api.items(f"{self.path}/documents")}

    def search(self, query, **options):
        return self.api.call("POST", f"{self.path}/search", {"query": query, **options})["passages"]

    def names(self, query, **options):
        return [passage["document"] for passage in self.search(query, **options)]


@pytest.fixture
def collection(api):
    return Collection(api)
