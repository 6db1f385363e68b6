import pytest

from apps.common.ids import new_id
from tests.agents.model_server import MODEL, ModelServer

PRICES = [{"input": 2, "output": 10}]  # so the scripted 10 + 5 tokens cost 0.00007


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def connect(api, model):
    """Add a connection to the scripted model, and return its name."""

    def connect(kind="openai", client=api, **more):
        body = model.connection(kind, f"model {new_id()}", **{"default_model": MODEL, "prices": PRICES, **more})
        return client.call("POST", "/connections", body)["name"]

    return connect


@pytest.fixture
def connection(connect):
    return connect()
