"""A stand-in for an OpenAI-compatible embeddings server, which knows a few topics."""

from apps.common.ids import new_id
from tests.harness import Reply

TOPICS = ("cat", "dog", "fish")
PATH = "/v1/embeddings"


def vectors(request):
    """Out of order, as the API allows."""
    rows = [[text.lower().count(topic) for topic in TOPICS] + [0.1] for text in request.json["input"]]
    return Reply({"data": [{"index": index, "embedding": row} for index, row in enumerate(rows)][::-1]})


def connect(api, server):
    """The settings of a collection that uses it."""
    url = server.on(PATH, vectors).removesuffix("/embeddings")
    name = f"embedder {new_id()[-8:]}"
    api.call("POST", "/connections", {"name": name, "kind": "openai", "base_url": url, "api_key": "sk-marker-77aa01"})
    return {"connection": name, "model": "topics"}


def embedded(server):
    return [text for request in server.seen(PATH) for text in request.json["input"]]
