"""Anthropic's Messages API."""

from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from apps.connections.providers.wire import Message, Reply, Request, arguments_of, without_empty

DEFAULT_MAX_TOKENS = 8192  # this API has no default of its own
INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def headers(api_key: str, base_url: str) -> dict[str, str]:
    return {"x-api-key": api_key, "anthropic-version": "2023-06-01"}


def path(model: str) -> str:
    return "/messages"


def body(request: Request, base_url: str) -> dict[str, Any]:
    # Thinking is bound to all that came before it, and memory shortens earlier exchanges. So only the last keeps it.
    last = max((index for index, message in enumerate(request.messages) if message["role"] == "user"), default=0)
    earlier: list[Message] = [{**message, "signed": []} for message in request.messages[:last]]
    # The results of one turn's calls go back together, in one message of the user.
    turns = groupby(
        [*earlier, *request.messages[last:]], lambda message: "assistant" if message["role"] == "assistant" else "user"
    )
    return without_empty(
        model=request.model,
        system=request.system,
        messages=[
            {"role": role, "content": [block for message in messages for block in _blocks(message)]}
            for role, messages in turns
        ],
        stream=True,
        max_tokens=request.max_tokens or DEFAULT_MAX_TOKENS,
        temperature=request.temperature,
        tools=[{"name": t.name, "description": t.description, "input_schema": t.schema} for t in request.tools],
        output_config=request.schema and {"format": {"type": "json_schema", "schema": request.schema}},
    )


def _blocks(message: Message) -> list[dict[str, Any]]:
    if "answers" in message:
        result = {"tool_use_id": message["answers"]["id"], "content": message["text"]}
        return [{"type": "tool_result", **result, "is_error": message.get("failed", False)}]
    return [
        *(block for block in message.get("signed", ()) if "type" in block),
        *(
            {"type": "image", "source": {"type": "base64", "media_type": image["media_type"], "data": image["base64"]}}
            for image in message.get("images", ())
        ),
        *([{"type": "text", "text": message["text"]}] if message["text"].strip() else []),
        *(
            {"type": "tool_use", "id": call["id"], "name": call["name"], "input": arguments_of(call) or {}}
            for call in message.get("calls", ())
        ),
    ]


def read(event: dict[str, Any], reply: Reply) -> str:
    match event:
        case {"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}}:
            return text
        case {"type": "content_block_delta", "index": index, "delta": {"partial_json": part}}:
            reply.calls[index]["arguments"] += part
        case {"type": "content_block_delta", "index": index, "delta": delta} if index in reply.signed:
            name = delta["type"].removesuffix("_delta")  # thinking or signature
            reply.signed[index][name] = reply.signed[index].get(name, "") + delta[name]
        case {"type": "content_block_start", "index": index, "content_block": block}:
            if block["type"] == "tool_use":
                reply.calls[index] = {"id": block["id"], "name": block["name"], "arguments": ""}
            elif block["type"] in ("thinking", "redacted_thinking"):
                reply.signed[index] = block
            return block.get("text", "")
        case {"type": "message_start", "message": {"usage": usage}}:
            reply.input_tokens = _input_tokens(usage)
        case {"type": "message_delta", "delta": delta, "usage": usage}:
            reply.input_tokens = max(reply.input_tokens, _input_tokens(usage))  # the counts are cumulative
            reply.output_tokens = int(usage["output_tokens"])
            if (stop := delta.get("stop_reason")) == "refusal":
                reply.ending, reply.reason = "refused", (delta.get("stop_details") or {}).get("explanation") or stop
            elif stop == "schema_enforcement_failed":
                reply.reason = stop
            elif stop:
                reply.ending = "truncated" if stop in ("max_tokens", "model_context_window_exceeded") else "complete"
    return ""


def _input_tokens(usage: dict[str, Any]) -> int:
    return sum(int(usage.get(name) or 0) for name in INPUT_COUNTS)


def models_path(cursor: str) -> str:
    return f"/models?{urlencode(without_empty(limit=1000, after_id=cursor))}"


def models_in(listing: dict[str, Any]) -> tuple[list[str], str | None]:
    return [model["id"] for model in listing["data"]], listing["last_id"] if listing.get("has_more") else None
