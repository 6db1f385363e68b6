"""Each provider's side of its wire format. A failed assertion here is the provider's 400."""

import json
import re
from dataclasses import dataclass

NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
SIGNATURE = "c2lnbmVk"


@dataclass
class Asked:
    body: dict
    model: str
    system: str
    turns: list  # of (role, text); the roles are user, assistant and tool
    schema: dict | None
    tools: dict  # schemas by name
    images: list  # media types

    @property
    def prompt(self):
        return next(text for role, text in reversed(self.turns) if role == "user")

    @property
    def results(self):
        return [text for role, text in self.turns if role == "tool"]


def data(event, end="\n\n"):
    return f"data: {json.dumps(event, ensure_ascii=False)}{end}".encode()


def halves(arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return text[: len(text) // 2], text[len(text) // 2 :]


def check_strict(schema):
    if schema:
        assert schema["additionalProperties"] is False
        assert schema["required"] == list(schema["properties"])
    return schema


def retry_header(fail):
    return {} if fail.retry_after is None else {"Retry-After": str(fail.retry_after)}


class OpenAI:
    def key(self, headers):
        return headers.get("Authorization", "").removeprefix("Bearer ")

    def models(self, names):
        return {"object": "list", "data": [{"id": n, "object": "model", "created": 1, "owned_by": "x"} for n in names]}

    def parse(self, body, request):
        assert body["stream"] and body["stream_options"]["include_usage"]
        system, turns, images, unanswered = "", [], [], []
        for message in body["messages"]:
            role, content = message["role"], message["content"]
            if isinstance(content, list):
                urls = [part["image_url"]["url"] for part in content if part["type"] == "image_url"]
                images += [re.match("data:(.+);base64,", url)[1] for url in urls]
                content = "".join(part.get("text", "") for part in content)
            if role == "tool":
                assert message["tool_call_id"] == unanswered.pop(0)
            else:
                assert not unanswered
                unanswered = [call["id"] for call in message.get("tool_calls", [])]
            if role == "system":
                system = content
            else:
                turns.append((role, content))
        assert not unanswered
        tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in body.get("tools", [])}
        assert all(map(NAME.fullmatch, tools)) and len(tools) == len(body.get("tools", []))
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        return Asked(body, body["model"], system, turns, check_strict(schema), tools, images)

    def failure(self, fail):
        return {"error": {"message": fail.message, "type": "error", "code": fail.code}}, retry_header(fail)

    def chunk(self, delta=None, finish=None, **more):
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
        return data(
            {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": choices, **more}
        )

    def opening(self, say):
        return b": keep-alive\n\n" + self.chunk({"role": "assistant", "content": ""})

    def piece(self, say, text):
        return self.chunk({"refusal" if say.ending == "refused" else "content": text})

    def error_event(self):
        return data({"error": {"message": "Overloaded", "type": "server_error"}})

    def closing(self, say):
        out = b""
        for index, (name, arguments) in enumerate(say.calls):
            first, second = halves(arguments)
            call = {"id": f"call_{index}", "type": "function", "function": {"name": name, "arguments": first}}
            out += self.chunk({"tool_calls": [{"index": index, **call}]})
            out += self.chunk({"tool_calls": [{"index": index, "function": {"arguments": second}}]})
        out += self.chunk({}, "length" if say.ending == "truncated" else "tool_calls" if say.calls else "stop")
        if say.usage:
            read, written = say.usage
            out += self.chunk(
                usage={"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
            )
        return out + b"data: [DONE]\n\n"


class Anthropic:
    def key(self, headers):
        return headers.get("x-api-key") if headers.get("anthropic-version") == "2023-06-01" else None

    def models(self, names):
        return {"data": [{"id": name, "type": "model", "display_name": name} for name in names], "has_more": False}

    def parse(self, body, request):
        assert body["stream"] and body["max_tokens"] > 0
        turns, images, unanswered = [], [], []
        for position, message in enumerate(body["messages"]):
            blocks = message["content"]
            assert blocks and message["role"] == ("user", "assistant")[position % 2]
            assert [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"] == unanswered
            unanswered = [block["id"] for block in blocks if block["type"] == "tool_use"]
            current = not any(
                m["role"] == "user" and m["content"][-1]["type"] == "text" for m in body["messages"][position:]
            )
            thought = blocks[0] == {"type": "thinking", "thinking": "Hm.", "signature": SIGNATURE}
            assert thought if current and unanswered else current or not thought
            images += [block["source"]["media_type"] for block in blocks if block["type"] == "image"]
            turns += [("tool", block["content"]) for block in blocks if block["type"] == "tool_result"]
            turns += [(message["role"], block["text"]) for block in blocks if block["type"] == "text"]
        tools = {tool["name"]: tool["input_schema"] for tool in body.get("tools", [])}
        assert all(map(NAME.fullmatch, tools))
        assert all(
            re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", key) for s in tools.values() for key in s.get("properties", {})
        )
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        return Asked(body, body["model"], body.get("system", ""), turns, check_strict(schema), tools, images)

    def failure(self, fail):
        return {"type": "error", "error": {"type": "api_error", "message": fail.message}}, retry_header(fail)

    def event(self, name, **fields):
        return f"event: {name}\n".encode() + data({"type": name, **fields})

    def block(self, index, start, *deltas):
        events = [self.event("content_block_delta", index=index, delta=delta) for delta in deltas]
        return self.event("content_block_start", index=index, content_block=start) + b"".join(events)

    def opening(self, say):
        usage = {"input_tokens": say.usage[0], "output_tokens": 1}
        message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
        thoughts = {"type": "thinking_delta", "thinking": "Hm."}, {"type": "signature_delta", "signature": SIGNATURE}
        return (
            self.event("message_start", message=message)
            + self.block(0, {"type": "thinking", "thinking": "", "signature": ""}, *thoughts)
            + self.event("content_block_stop", index=0)
            + self.event("ping")
            + self.block(1, {"type": "text", "text": ""})
        )

    def piece(self, say, text):
        return self.event("content_block_delta", index=1, delta={"type": "text_delta", "text": text})

    def error_event(self):
        return self.event("error", error={"type": "overloaded_error", "message": "Overloaded"})

    def closing(self, say):
        out = self.event("content_block_stop", index=1)
        for index, (name, arguments) in enumerate(say.calls, 2):
            parts = [{"type": "input_json_delta", "partial_json": half} for half in halves(arguments)]
            out += self.block(index, {"type": "tool_use", "id": f"toolu_{index}", "name": name, "input": {}}, *parts)
            out += self.event("content_block_stop", index=index)
        stop = {"truncated": "max_tokens", "refused": "refusal"}.get(
            say.ending, "tool_use" if say.calls else "end_turn"
        )
        out += self.event("message_delta", delta={"stop_reason": stop}, usage={"output_tokens": say.usage[1]})
        return out + self.event("message_stop")


class Gemini:
    def key(self, headers):
        return headers.get("x-goog-api-key")

    def models(self, names):
        models = [{"name": f"models/{name}", "supportedGenerationMethods": ["generateContent"]} for name in names]
        return {"models": [*models, {"name": "models/embedder", "supportedGenerationMethods": ["embedContent"]}]}

    def parse(self, body, request):
        assert request.query["alt"] == "sse"
        turns, images, unanswered = [], [], []
        for content in body["contents"]:
            parts, role = content["parts"], {"user": "user", "model": "assistant"}[content["role"]]
            results = [part["functionResponse"] for part in parts if "functionResponse" in part]
            assert parts and [result["name"] for result in results] == unanswered
            calls = [part for part in parts if "functionCall" in part]
            assert not calls or calls[0]["thoughtSignature"] == SIGNATURE
            unanswered = [call["functionCall"]["name"] for call in calls]
            images += [part["inlineData"]["mimeType"] for part in parts if "inlineData" in part]
            turns += [("tool", text) for result in results for text in result["response"].values()]
            turns += [(role, part["text"]) for part in parts if "text" in part]
        declared = [function for tool in body.get("tools", []) for function in tool["functionDeclarations"]]
        tools = {function["name"]: function["parametersJsonSchema"] for function in declared}
        assert all(re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_.:-]{0,63}", name) for name in tools)
        system = "".join(part["text"] for part in body.get("systemInstruction", {}).get("parts", []))
        schema = body.get("generationConfig", {}).get("responseJsonSchema")
        assert not schema or body["generationConfig"]["responseMimeType"] == "application/json"
        return Asked(body, request.match_info["model"], system, turns, schema, tools, images)

    def failure(self, fail):
        wait = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{fail.retry_after}s"}
        details = [] if fail.retry_after is None else [wait]
        return {"error": {"code": fail.status, "message": fail.message, "status": "X", "details": details}}, {}

    def chunk(self, parts, usage=None, **more):
        candidate = {"content": {"role": "model", "parts": parts}, "index": 0, **more}
        return data({"candidates": [candidate], **({"usageMetadata": usage} if usage else {})}, "\r\n\r\n")

    def opening(self, say):
        return self.chunk([{"text": "Hm.", "thought": True}])

    def piece(self, say, text):
        return self.chunk([{"text": text}])

    def error_event(self):
        return data({"error": {"code": 503, "message": "Overloaded", "status": "UNAVAILABLE"}}, "\r\n\r\n")

    def closing(self, say):
        parts = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in say.calls] or [{"text": ""}]
        parts[0]["thoughtSignature"] = SIGNATURE
        usage = {"promptTokenCount": say.usage[0], "candidatesTokenCount": say.usage[1] - 1, "thoughtsTokenCount": 1}
        finish = {"truncated": "MAX_TOKENS", "refused": "SAFETY"}.get(say.ending, "STOP")
        return self.chunk(parts, usage, finishReason=finish)


FORMATS = {"openai": OpenAI(), "anthropic": Anthropic(), "gemini": Gemini()}
