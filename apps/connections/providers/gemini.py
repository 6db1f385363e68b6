"""Google's Gemini API."""

from itertools import groupby
from typing import Any
from urllib.parse import quote, urlencode

from apps.common import exact_json
from apps.connections.providers.wire import Message, Reply, Request, ToolCall, arguments_of, without_empty

# Worth another try. Any other reason for ending early, but length, is one of its filters.
FAULTS = (
    "OTHER",
    "MALFORMED_FUNCTION_CALL",
    "MALFORMED_RESPONSE",
    "UNEXPECTED_TOOL_CALL",
    "TOO_MANY_TOOL_CALLS",
    "MISSING_THOUGHT_SIGNATURE",
    "FINISH_REASON_UNSPECIFIED",
)


def headers(api_key: str, base_url: str) -> dict[str, str]:
    return {"x-goog-api-key": api_key}


def path(model: str) -> str:
    return f"/models/{quote(model.removeprefix('models/'), safe='')}:streamGenerateContent?alt=sse"


def body(request: Request, base_url: str) -> dict[str, Any]:
    turns = groupby(request.messages, lambda message: "model" if message["role"] == "assistant" else "user")
    tools = [{"name": t.name, "description": t.description, "parametersJsonSchema": t.schema} for t in request.tools]
    return without_empty(
        systemInstruction=request.system and {"parts": [{"text": request.system}]},
        contents=[
            {"role": role, "parts": [part for message in messages for part in _parts(message)]}
            for role, messages in turns
        ],
        tools=tools and [{"functionDeclarations": tools}],
        generationConfig=without_empty(
            temperature=request.temperature,
            maxOutputTokens=request.max_tokens,
            responseMimeType=request.schema and "application/json",
            responseJsonSchema=request.schema,
        ),
    )


def _parts(message: Message) -> list[dict[str, Any]]:
    if "answers" in message:
        response = {"error" if message.get("failed") else "output": message["text"]}
        return [{"functionResponse": {**_identity(message["answers"]), "response": response}}]
    signatures = {entry.get("call"): entry.get("signature") for entry in message.get("signed", ())}
    return [
        *({"inlineData": {"mimeType": i["media_type"], "data": i["base64"]}} for i in message.get("images", ())),
        *([{"text": message["text"]}] if message["text"] else []),
        *(
            without_empty(
                functionCall={**_identity(call), "args": arguments_of(call) or {}},
                thoughtSignature=signatures.get(number),
            )
            for number, call in enumerate(message.get("calls", ()))
        ),
    ]


def _identity(call: ToolCall) -> dict[str, Any]:
    return without_empty(id=call["id"], name=call["name"])


def read(event: dict[str, Any], reply: Reply) -> str:
    if usage := event.get("usageMetadata"):
        reply.input_tokens = int(usage.get("promptTokenCount", 0))
        reply.output_tokens = int(usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0))
    if blocked := event.get("promptFeedback", {}).get("blockReason"):
        reply.ending, reply.reason = "refused", blocked
    if not event.get("candidates"):
        return ""
    candidate, text = event["candidates"][0], ""
    for part in candidate.get("content", {}).get("parts", ()):
        if call := part.get("functionCall"):
            number, arguments = len(reply.calls), exact_json.dumps(call.get("args", {}))
            reply.calls[number] = {"id": call.get("id", ""), "name": call["name"], "arguments": arguments}
            if "thoughtSignature" in part:
                reply.signed[number] = {"call": number, "signature": part["thoughtSignature"]}
        elif not part.get("thought"):
            text += part.get("text", "")
    if (finish := candidate.get("finishReason")) in ("STOP", "MAX_TOKENS", "CONTINUATION"):
        reply.ending = "complete" if finish == "STOP" else "truncated"
    elif finish:
        reply.ending, reply.reason = None if finish in FAULTS else "refused", finish
    return text


def models_path(cursor: str) -> str:
    return f"/models?{urlencode(without_empty(pageSize=1000, pageToken=cursor))}"


def models_in(listing: dict[str, Any]) -> tuple[list[str], str | None]:
    models = listing["models"] if listing else ()  # an empty list is left out
    chatting = (model for model in models if "generateContent" in model.get("supportedGenerationMethods", ()))
    return [model["name"].removeprefix("models/") for model in chatting], listing.get("nextPageToken")
