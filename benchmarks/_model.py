"""The scripted model in a process of its own. Its prompts say how it answers, and each token when it was sent."""

import json
import signal
import sys
import time

from tests.agents.model_formats import Asked
from tests.agents.model_server import ModelServer, Say


def respond(asked: Asked) -> Say:
    server.requests.clear()
    order = json.loads(asked.prompt.rpartition("\n")[2].removeprefix("Question: "))
    if "say" in order:
        return Say(order["say"])
    if "count" in order:
        return Say(f"{len(asked.turns)} turns, {len(asked.tools)} tools. " + "가" * order["count"])
    if "calls" in order:
        done = len(asked.results)
        more = done < order["calls"]
        return Say(calls=[(next(iter(asked.tools)), {"n": done})]) if more else Say(asked.results[-1][:20])
    if asked.schema:
        return Say({"double": order["n"] * 2}, delay=order["ms"] / 1000)
    tokens = (f"{order['tag']} {number} {time.monotonic()};" for number in range(order["tokens"]))
    return Say(tokens, delay=order["delay"], pace=order["pace"])


with ModelServer(int(sys.argv[1])) as server:
    server.respond = respond
    signal.pause()
