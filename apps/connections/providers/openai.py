"""OpenAI's Chat Completions, which vLLM, Ollama, llama.cpp and most gateways speak too."""

from typing import Any
from urllib.parse import urlsplit

from apps.common import exact_json
from apps.connections.providers.wire import Message, Reply, Request, ToolCall, arguments_of, without_empty


def headers(api_key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {api_key}"} if api_key else {}


def path(model: str) -> str:
    return "/chat/completions"


def body(request: Request, base_url: str) -> dict[str, Any]:
    system = [{"role": "system", "content": request.system}] if request.system else []
    # OpenAI's reasoning models refuse the older name, and some compatible servers ignore the newer one.
    hosted = (urlsplit(base_url).hostname or "").endswith((".openai.com", ".azure.com"))
    answer_format = {"name": "answer", "strict": True, "schema": request.schema}
    return without_empty(
        model=request.model,
        messages=system + [_message(message) for message in request.messages],
        stream=True,
        stream_options={"include_usage": True},
        temperature=request.temperature,
        tools=[
            {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.schema}}
            for t in request.tools
        ],
        response_format=request.schema and {"type": "json_schema", "json_schema": answer_format},
        **{"max_completion_tokens" if hosted else "max_tokens": request.max_tokens},
    )


def _message(message: Message) -> dict[str, Any]:
    written: dict[str, Any] = {"role": message["role"], "content": message["text"]}
    if "answers" in message:
        written["tool_call_id"] = message["answers"]["id"]
    if images := message.get("images"):
        urls = [f"data:{image['media_type']};base64,{image['base64']}" for image in images]
        written["content"] = [
            *({"type": "image_url", "image_url": {"url": url}} for url in urls),
            {"type": "text", "text": message["text"]},
        ]
    if calls := message.get("calls"):
        written["tool_calls"] = [_call(call) for call in calls]
    return written


def _call(call: ToolCall) -> dict[str, Any]:
    # Compatible servers parse the history's arguments, and refuse the whole request if they are not JSON.
    arguments = exact_json.dumps(arguments_of(call) or {})
    return {"id": call["id"], "type": "function", "function": {"name": call["name"], "arguments": arguments}}


def read(event: dict[str, Any], reply: Reply) -> str:
    if usage := event.get("usage"):
        reply.input_tokens = int(usage.get("prompt_tokens") or 0)
        reply.output_tokens = int(usage.get("completion_tokens") or 0)
    if not event.get("choices"):
        return ""
    choice = event["choices"][0]
    delta = choice.get("delta") or choice.get("message") or {}
    reply.reason += delta.get("refusal") or ""
    for position, part in enumerate(delta.get("tool_calls") or ()):
        call = reply.calls.setdefault(part.get("index", position), {"id": "", "name": "", "arguments": ""})
        function = part.get("function") or {}
        call["id"] = part.get("id") or call["id"]
        call["name"] = function.get("name") or call["name"]
        call["arguments"] += function.get("arguments") or ""
    if finish := choice.get("finish_reason"):
        if reply.reason or finish == "content_filter":
            reply.ending, reply.reason = "refused", reply.reason or finish
        elif finish not in ("error", "abort"):  # a gateway's or vLLM's word for a stream that it cut
            reply.ending = "truncated" if finish == "length" else "complete"
        else:
            reply.reason = finish
    content = delta.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def models_path() -> str:
    return "/models"


def model_names(listing: dict[str, Any]) -> list[str]:
    return [model["id"] for model in listing["data"] or ()]
