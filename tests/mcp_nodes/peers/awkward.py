"""An MCP server on stdio, written by hand so that it can misbehave."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

ORDER = {
    "type": "object",
    "$defs": {
        "Address": {
            "type": "object",
            "properties": {
                "city": {"type": "string"},
                "floor": {"anyOf": [{"type": "integer"}, {"type": "null"}], "default": 1},
                "zip": {"type": "string"},
            },
            "required": ["city"],
        }
    },
    "properties": {
        "ship_to": {"$ref": "#/$defs/Address"},
        "note": {"type": ["string", "null"], "default": "fragile"},
        "count": {"type": "integer", "default": 3},
        "amount": {"type": "number"},
    },
    "required": ["ship_to"],
}
PLAIN = ("pid", "hang", "freeze", "die", "rubbish", "chatter", "misshapen", "refuse", "fail", "long", "daemon", "exact")
TOOLS = [
    {"name": "odd", "inputSchema": {"type": "object", "properties": "none"}},
    {"name": "untyped", "inputSchema": {}},
    {"name": "order", "inputSchema": ORDER},
    *({"name": name, "inputSchema": {"type": "object"}} for name in PLAIN),
]


def send(line):
    os.write(1, line.encode() + b"\n")


def text(value, **more):
    return {"result": {"content": [{"type": "text", "text": str(value)}], **more}}


def call(name, arguments):
    if marker := arguments.get("marker"):
        Path(marker).touch()
    match name:
        case "order" | "untyped":
            return text(json.dumps(arguments))
        case "pid":
            return text(os.getpid())
        case "hang":
            return None
        case "freeze":
            threading.Event().wait()
        case "die":
            print(f"out of memory, with key {os.environ.get('KEY')}", file=sys.stderr, flush=True)
            os._exit(3)
        case "rubbish":
            return send("<html>502 Bad Gateway</html>")
        case "chatter":
            send("working on it")
            return text("done")
        case "misshapen":
            return {"result": {"content": "not a list"}}
        case "refuse":
            return {"error": {"code": -32602, "message": "count must be positive"}}
        case "fail":
            return text(f"No such order for key {os.environ.get('KEY')}", isError=True)
        case "long":
            return text("가" * arguments["length"])
        case "daemon":
            child = subprocess.Popen(["sleep", "300"], start_new_session=True, stdout=subprocess.DEVNULL)
            return text(json.dumps([os.getpid(), child.pid]))
        case "exact":
            return text('{"amount": 12345678901234567.89}', structuredContent={"amount": 12345678901234567.89})


def answer(request):
    match request["method"]:
        case "initialize":
            version, about = request["params"]["protocolVersion"], {"name": "awkward", "version": "1"}
            return {"result": {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": about}}
        case "tools/list":
            cursor = (request.get("params") or {}).get("cursor")
            if "--endless" in sys.argv:
                return {"result": {"tools": [], "nextCursor": f"{cursor}+"}}
            return {
                "result": {"tools": TOOLS[2:], "nextCursor": ""} if cursor else {"tools": TOOLS[:2], "nextCursor": "2"}
            }
        case "tools/call":
            return call(request["params"]["name"], request["params"].get("arguments") or {})
    return {"error": {"code": -32601, "message": "Method not found"}}


send("A banner that is not JSON")
for line in sys.stdin:
    request = json.loads(line)
    if "id" in request and (reply := answer(request)):
        send(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}))
if "--linger" in sys.argv:
    time.sleep(300)
