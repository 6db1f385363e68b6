"""The three wire formats, over real HTTP."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.common.errors import RateLimited, TransientError, UserError
from apps.common.ids import new_id
from apps.connections.checking import check
from apps.connections.kinds import kind_named
from apps.connections.opening import Opened
from apps.connections.providers import openai
from apps.connections.providers.client import complete, list_models
from apps.connections.providers.sse import event_data
from apps.connections.providers.wire import Reply, Request, Tool, arguments_of
from tests.agents.model_server import API_KEY, MODEL, Fail, Say
from tests.harness import Reply as HttpReply

HELLO = [{"role": "user", "text": "안녕"}]


def opened(kind, base_url, api_key=API_KEY):
    settings = kind_named(kind).settings(base_url=base_url, api_key=api_key)
    return Opened(new_id(), "model", kind, settings, settings.endpoint(), True, None, (api_key,))


@pytest.fixture(params=["openai", "anthropic", "gemini"])
def provider(request, model):
    return opened(request.param, model.connection(request.param)["base_url"])


async def ask(connection, on_text=None, messages=HELLO, **more):
    await complete(connection, Request(model=MODEL, messages=messages, **more), reply := Reply(), on_text)
    return reply


async def test_text_streams_without_the_reasoning_and_usage_is_read(provider, model):
    model.script(Say(["안녕", "하세요\n\n", "data: \u2028끝"], usage=(12, 7)))
    pieces = []

    reply = await ask(provider, pieces.append, system="Be brief.")

    assert pieces == ["안녕", "하세요\n\n", "data: \u2028끝"]
    assert (reply.ending, reply.input_tokens, reply.output_tokens) == ("complete", 12, 7)
    assert (model.requests[0].system, model.requests[0].prompt) == ("Be brief.", "안녕")


async def test_tool_calls_go_back_with_their_results_and_signed_reasoning(provider, model):
    tools = [Tool("rate", "A rate.", {"type": "object", "properties": {"code": {"type": "string"}}})]
    model.script(Say(calls=[("rate", {"code": "원"}), ("rate", {"code": 12345678901234567890})]), Say("Done"))

    first = await ask(provider, tools=tools)
    calls = list(first.calls.values())
    said = {"role": "assistant", "text": "", "calls": calls, "signed": list(first.signed.values())}
    results = [{"role": "tool", "text": f"result {n}", "answers": call} for n, call in enumerate(calls)]
    second = await ask(provider, messages=[*HELLO, said, *results], tools=tools)

    assert [arguments_of(call) for call in calls] == [{"code": "원"}, {"code": 12345678901234567890}]
    assert (second.text, model.requests[1].results) == ("Done", ["result 0", "result 1"])


@pytest.mark.parametrize("ending", ["truncated", "refused"])
async def test_an_early_ending_is_reported(provider, model, ending):
    model.script(Say("I", ending=ending))

    assert (await ask(provider)).ending == ending


@pytest.mark.parametrize("answer", [*(Say("Half", ending=how) for how in ("cut", "stop", "error")), Fail(529)])
async def test_an_unfinished_answer_is_transient(provider, model, answer):
    model.script(answer)

    with pytest.raises(TransientError):
        await ask(provider)


async def test_a_429_carries_the_time_to_wait(provider, model):
    model.script(Fail(429, retry_after=7))

    with pytest.raises(RateLimited) as raised:
        await ask(provider)

    assert raised.value.retry_after == 7


async def test_a_spent_quota_is_not_worth_waiting_for(model):
    model.script(Fail(429, "You exceeded your current quota.", code="insufficient_quota"))

    with pytest.raises(UserError, match="credit"):
        await ask(opened("openai", model.connection()["base_url"]))


async def test_the_list_has_only_chat_models(provider):
    assert await list_models(provider) == [MODEL, "scripted-2"]


async def test_a_wrong_key_is_named_but_not_shown(provider):
    with pytest.raises(UserError, match="API key") as raised:
        await check(opened(provider.kind, provider.settings.base_url, "sk-wrong-marker"))

    assert "sk-wrong-marker" not in raised.value.message + raised.value.ko


async def test_a_gateway_may_answer_in_one_piece(server):
    whole = {"choices": [{"message": {"role": "assistant", "content": "Hi"}, "finish_reason": "stop"}]}
    url = server.on("/v1/chat/completions", whole).removesuffix("chat/completions")

    assert (await ask(opened("openai", url))).text == "Hi"


@pytest.mark.parametrize("reply", [HttpReply("<html>Welcome</html>", headers={"Content-Type": "text/html"}), {"ok": 1}])
async def test_something_else_at_the_address_points_at_the_base_url(server, reply):
    url = server.on("/chat/completions", reply).removesuffix("/chat/completions")

    with pytest.raises(UserError, match="base URL"):
        await ask(opened("openai", url))


@given(st.lists(st.from_regex(r"[a-z가-힣:{}]+", fullmatch=True)), st.sampled_from(["\n", "\r\n"]), st.integers(1, 40))
async def test_events_survive_any_chunking(texts, newline, size):
    stream = "".join(f": ping{newline}event: x{newline}data: {text}{newline * 2}" for text in texts).encode()

    async def chunks():
        for start in range(0, len(stream), size):
            yield stream[start : start + size]

    assert [data.decode() async for data in event_data(chunks())] == texts


def streamed(*deltas):
    reply = Reply()
    events = [{"choices": [{"delta": delta}]} for delta in deltas] + [{"choices": [{"finish_reason": "stop"}]}]
    reply.pieces = [openai.read(event, reply) for event in events]
    return reply


@given(
    st.sampled_from(["", "<think>[9] a < b</think>", "\n<think>\n\n</think>\n\n"]),
    st.sampled_from(["답 <think> [1]", "<b>Hi</b>", "<th"]),
    st.integers(1, 30),
)
def test_reasoning_in_front_of_the_answer_is_left_out(reasoning, answer, size):
    text = reasoning + answer

    assert streamed(*({"content": text[at : at + size]} for at in range(0, len(text), size))).text == answer


@pytest.mark.parametrize("index", [{}, {"index": 0}])
@pytest.mark.parametrize("ids", [("a", "b"), (None, None)])
def test_a_compatible_servers_calls_stay_apart_and_go_back_with_their_reasoning(index, ids):
    signature = {"google": {"thought_signature": "c2ln"}}
    parts = [
        {**index, "id": one, "function": {"name": "rate", "arguments": f'{{"n":{n}}}'}} for n, one in enumerate(ids)
    ]
    parts[0]["extra_content"] = signature
    reply = streamed({"reasoning_content": "H"}, {"reasoning_content": "m."}, *({"tool_calls": [p]} for p in parts))
    said = {"role": "assistant", "text": "", "calls": [*reply.calls.values()], "signed": [*reply.signed.values()]}

    [sent] = openai.body(Request(model=MODEL, messages=[said]), "http://127.0.0.1")["messages"]

    first, second = sent["tool_calls"]
    assert (first["function"]["arguments"], second["function"]["arguments"]) == ('{"n":0}', '{"n":1}')
    assert first["id"] and first["id"] != second["id"]
    assert (sent["reasoning_content"], first["extra_content"]) == ("Hm.", signature)


def test_reasoning_that_only_the_total_counts_is_paid_for():
    openai.read({"usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 115}}, reply := Reply())

    assert (reply.input_tokens, reply.output_tokens) == (10, 105)


@pytest.mark.parametrize(
    ("base_url", "header", "fields"),
    [
        ("https://api.openai.com/v1", "Authorization", {"max_completion_tokens": 9, "store": False}),
        ("https://corp.openai.azure.com/openai/v1", "api-key", {"max_completion_tokens": 9}),
        ("http://vllm.corp/v1", "Authorization", {"max_tokens": 9}),
    ],
)
def test_each_host_gets_its_own_fields(base_url, header, fields):
    body = openai.body(Request(model=MODEL, messages=HELLO, max_tokens=9), base_url)

    assert list(openai.headers("key", base_url)) == [header]
    assert {name: body[name] for name in body.keys() - {"model", "messages", "stream", "stream_options"}} == fields


@pytest.mark.parametrize(
    ("status", "error", "advice"),
    [
        (429, {"code": "project_spend_limit_exceeded"}, "credit"),
        (429, {"details": [{"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]}]}, "quota"),
        (400, {"type": "invalid_request_error", "message": "Your credit balance is too low."}, "Check the account"),
        (400, {"details": [{"reason": "API_KEY_INVALID"}]}, "API key"),
        (400, {"message": "Unsupported value: 'temperature' does not support 0.2."}, "Leave “Temperature” empty"),
        (200, {"type": "billing_error"}, "credit"),
    ],
)
async def test_a_fault_that_every_call_would_meet_says_what_to_change(server, status, error, advice):
    server.on("/chat/completions", HttpReply({"error": error} if status == 200 else [{"error": error}], status))

    with pytest.raises(UserError, match=advice) as raised:
        await ask(opened("openai", server.url))

    assert raised.value.code == "model.setup"


async def test_a_wait_in_milliseconds_is_preferred(server):
    server.on("/chat/completions", HttpReply({}, 429, {"retry-after": "1", "retry-after-ms": "250"}))

    with pytest.raises(RateLimited) as raised:
        await ask(opened("openai", server.url))

    assert raised.value.retry_after == 0.25


@pytest.mark.parametrize(("kind", "cursor"), [("anthropic", "after_id"), ("gemini", "pageToken")])
async def test_every_page_of_models_is_listed(server, kind, cursor):
    def page(request):
        name, more = ("b", "") if request.query.get(cursor) == "a" else ("a", "a")
        models = [{"id": name, "name": name, "supportedGenerationMethods": ["generateContent"]}]
        return {"data": models, "models": models, "has_more": bool(more), "last_id": name, "nextPageToken": more}

    server.on("/models", page)

    assert await list_models(opened(kind, server.url)) == ["a", "b"]
