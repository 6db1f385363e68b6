"""Against llama.cpp with a real model. Its name keeps it out of the default run; docs/agents.md has the command."""

import os
import shutil

import httpx
import pytest

from devtools.processes import Process, free_port
from tests.agents.test_chat import chat, say
from tests.agents.test_prompt import streamed
from tests.harness import Flow

pytestmark = [pytest.mark.profile("embedded"), pytest.mark.timeout(900)]

KEY = "llama-test-key"
PATIENT = {"timeout": 600}
STEADY = {"connection": "llama", "model": "local", "temperature": 0}


@pytest.fixture(scope="module")
def api(install_for_module, tmp_path_factory):
    port, program = free_port(), shutil.which("llama-server")
    assert program, "llama-server is not on PATH"

    def ready():
        try:
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
        except httpx.TransportError:
            return False

    command = [program, "-m", os.environ["XGEN_TEST_GGUF"], "--host", "127.0.0.1", "--port", port, "--api-key", KEY]
    options = ["--alias", "local", "--jinja", "--offline", "--threads", 1, "--ctx-size", 2048, "--parallel", 2]
    server = Process("llama", command + options, tmp_path_factory.mktemp("llama"), ready=ready)
    server.start()
    try:
        api = install_for_module().client()
        api.call(
            "POST",
            "/connections",
            {"name": "llama", "kind": "openai", "base_url": f"http://127.0.0.1:{port}/v1", "api_key": KEY},
        )
        yield api
    finally:
        server.kill()


def finished(api, flow):
    return api.wait(api.start(flow), timeout=800)


def test_the_models_are_listed_and_a_wrong_key_is_named(api):
    [saved] = api.items("/connections")
    api.call("POST", "/connections", {"name": "wrong", "kind": "openai", **saved["settings"], "api_key": "another-key"})

    assert api.call("POST", f"/connections/{saved['id']}/test")["detail"] == "local"
    run = finished(api, Flow().add("ask", "llm.prompt", connection="wrong", model="local", prompt="Hi"))
    assert "API key" in run["error"]["message"]


def test_an_answer_streams_and_its_tokens_are_counted(api):
    flow = Flow().add("pause", "wait", seconds=1)
    flow.add(
        "ask",
        "llm.prompt",
        PATIENT,
        prompt="What is the capital of France?",
        max_tokens=24,
        keep_truncated=True,
        **STEADY,
    )

    events = list(api.events(api.start(flow.output(text="{{ ask.text }}"))))

    run = events[-1]["data"]
    assert "Paris" in run["outputs"]["text"]
    assert streamed(events) == {1: run["outputs"]["text"]}
    assert 20 < run["tokens"] < 100


def test_a_truncated_answer_and_an_overlong_prompt_fail_plainly(api):
    short = finished(api, Flow().add("ask", "llm.prompt", PATIENT, prompt="Tell a story.", max_tokens=3, **STEADY))
    long = finished(api, Flow().add("ask", "llm.prompt", PATIENT, prompt="word " * 5000, **STEADY))

    assert (short["error"]["code"], long["error"]["code"]) == ("model.truncated", "model.rejected")
    assert "context" in long["error"]["message"]


def test_fields_come_back_typed(api):
    fields = [{"name": "age", "type": "integer"}, {"name": "도시", "type": "choice", "choices": ["서울", "부산"]}]
    flow = Flow().add(
        "x", "llm.extract", PATIENT, text="The tree in Seoul is 41 years old.", fields=fields, max_tokens=60, **STEADY
    )

    found = finished(api, flow.output(x="{{ x }}"))["outputs"]["x"]

    assert (type(found["age"]), found["도시"] in ("서울", "부산")) == (int, True)


def test_every_row_gets_one_of_the_choices(api):
    rows = [{"comment": text} for text in ("I love it", "It broke at once", "Wonderful")]
    fields = [{"name": "mood", "type": "choice", "choices": ["good", "bad"]}]
    flow = Flow().add(
        "x", "llm.per_row", PATIENT, table=rows, instructions="Judge the mood.", fields=fields, max_tokens=40, **STEADY
    )

    table = finished(api, flow.output(table="{{ x.table }}"))["outputs"]["table"]

    assert [row["mood"] in ("good", "bad") for row in table["rows"]] == [True] * 3


def test_an_agent_sends_its_memory(api):
    workflow = api.publish(
        chat("llama", "agent", model="local", temperature=0, instructions="Answer in one short sentence.")
    )

    first, second = (say(api, workflow, f"What is the capital of {land}?") for land in ("France", "Japan"))

    assert "Tokyo" in second["outputs"]["answer"]
    assert second["tokens"] > first["tokens"] + 10
