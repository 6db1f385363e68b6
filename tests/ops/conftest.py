import re
import secrets
from html import unescape

import pytest

from tests.harness import Reply


def panel(api, name, **query):
    """The words of one of the dashboard's panels."""
    answer = api.get(f"{api.url}/admin/ops/", params={"panel": name, **query})
    assert answer.status_code == 200
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


def metrics(api):
    lines = api.get(f"{api.url}/metrics").raise_for_status().text.splitlines()
    return {line.rpartition(" ")[0]: float(line.rpartition(" ")[2]) for line in lines if not line.startswith("#")}


def add_model(api, server, path, **reply):
    """A connection whose health check is one request to `path`/models."""
    server.on(f"{path}/models", Reply({"data": [{"id": "m"}]}, **reply))
    body = {"name": f"model {secrets.token_hex(4)}", "kind": "openai", "base_url": server.url + path}
    return api.call("POST", "/connections", body)


@pytest.fixture(scope="module")
def own(install_for_module):
    """An installation that only one module uses, for tests that count everything in it."""
    env = {"XGEN_METRICS_TOKEN": "scraper-token", "XGEN_QUEUE_TTL_SECONDS": 60, "XGEN_BREAKER_FAILURES": 2}
    return install_for_module(env=env)
