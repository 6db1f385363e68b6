"""OpenAI's Chat Completions, which vLLM, Ollama, llama.cpp and most gateways speak too."""

from typing import Any
from urllib.parse import urlsplit

from apps.common import exact_json
from apps.connections.providers.wire import Message, Reply, Request, ToolCall, arguments_of, without_empty

AZURE = (".azure.com", ".azure.us", ".azure.cn", ".azure-api.net")
REASONING = -1  # its place in `Reply.signed`, beside the calls' own
THINK, END_THINK = "<think>", "</think>"


def _is_at(base_url: str, *domains: str) -> bool:
    return (urlsplit(base_url).hostname or "").endswith(domains)


def headers(api_key: str, base_url: str) -> dict[str, str]:
    if not api_key:
        return {}
    return {"api-key": api_key} if _is_at(base_url, *AZURE) else {"Authorization": f"Bearer {api_key}"}


def path(model: str) -> str:
    return "/chat/completions"


def body(request: Request, base_url: str) -> dict[str, Any]:
    system = [{"role": "system", "content": request.system}] if request.system else []
    # OpenAI's reasoning models refuse the older name, and some compatible servers ignore the newer one.
    hosted = _is_at(base_url, ".openai.com", *AZURE)
    answer_format = {"name": "answer", "strict": True, "schema": request.schema}
    return without_empty(
        model=request.model,
        messages=system + [_message(message) for message in request.messages],
        stream=True,
        stream_options={"include_usage": True},
        store=False if _is_at(base_url, ".openai.com") else None,  # or the project's setting may keep every prompt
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
        for entry in message.get("signed", ()):  # DeepSeek and Gemini refuse a call that comes back without these
            if "reasoning_content" in entry:
                written |= entry
            elif "extra_content" in entry:
                written["tool_calls"][entry["call"]]["extra_content"] = entry["extra_content"]
    return written


def _call(call: ToolCall) -> dict[str, Any]:
    # Compatible servers parse the history's arguments, and refuse the whole request if they are not JSON.
    arguments = exact_json.dumps(arguments_of(call) or {})
    return {"id": call["id"], "type": "function", "function": {"name": call["name"], "arguments": arguments}}


def read(event: dict[str, Any], reply: Reply) -> str:
    if usage := event.get("usage"):
        reply.input_tokens = int(usage.get("prompt_tokens") or 0)
        # Some servers count reasoning only in the total.
        rest = int(usage.get("total_tokens") or 0) - reply.input_tokens
        reply.output_tokens = max(int(usage.get("completion_tokens") or 0), rest)
    if not event.get("choices"):
        return ""
    choice = event["choices"][0]
    delta = choice.get("delta") or choice.get("message") or {}
    reply.reason += delta.get("refusal") or ""
    if thought := delta.get("reasoning_content"):
        reply.signed.setdefault(REASONING, {"reasoning_content": ""})["reasoning_content"] += thought
    for part in delta.get("tool_calls") or ():
        _read_call(part, reply)
    if finish := choice.get("finish_reason"):
        if reply.reason or finish == "content_filter":
            reply.ending, reply.reason = "refused", reply.reason or finish
        elif finish not in ("error", "abort"):  # a gateway's or vLLM's word for a stream that it cut
            reply.ending = "truncated" if finish == "length" else "complete"
        else:
            reply.reason = finish
    content = delta.get("content") or ""
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    return text if reply.opening is None else _after_reasoning(text, reply, ended=bool(finish))


def _read_call(part: dict[str, Any], reply: Reply) -> None:
    function, index = part.get("function") or {}, part.get("index")
    if index is None:
        index = max(len(reply.calls) - 1, 0)
    # Some servers give whole calls no index, or all the same one. A second name then begins another call.
    known = reply.calls.get(index)
    if known and function.get("name") and _is_another(part, known):
        index = max(reply.calls) + 1
    call = reply.calls.setdefault(index, {"id": "", "name": "", "arguments": ""})
    call["id"] = part.get("id") or call["id"] or f"call_{index}"
    call["name"] = function.get("name") or call["name"]
    call["arguments"] += function.get("arguments") or ""
    if extra := part.get("extra_content"):
        reply.signed[index] = {"call": list(reply.calls).index(index), "extra_content": extra}


def _is_another(part: dict[str, Any], known: ToolCall) -> bool:
    if part.get("id"):
        return part["id"] != known["id"]
    return bool(part["function"].get("arguments") and known["arguments"] and arguments_of(known) is not None)


def _after_reasoning(text: str, reply: Reply, *, ended: bool) -> str:
    """A server with no reasoning parser sends the model's thoughts in front of its answer."""
    held = f"{reply.opening}{text}"
    if held.lstrip().startswith(THINK):
        answer = held.partition(END_THINK)[2].lstrip()
        thinking = THINK + END_THINK if END_THINK in held else THINK + held[-len(END_THINK) :]
        reply.opening = None if answer else thinking
        return answer
    reply.opening = held if THINK.startswith(held.lstrip()) and not ended else None
    return held if reply.opening is None else ""


def models_path(cursor: str) -> str:
    return "/models"


def models_in(listing: dict[str, Any]) -> tuple[list[str], str | None]:
    return [model["id"] for model in listing["data"] or ()], None
