"""Real MCP servers for tests and benchmarks, installed from their lock file on first use."""

import shlex
import subprocess
import sys

from filelock import FileLock

from devtools.chromium import installed_chromium
from devtools.databases import ROOT

PEERS = ROOT / "tests/mcp_nodes/peers"
MODULES = PEERS / "node_modules"


def install_peers() -> None:
    installed = MODULES / ".package-lock.json"
    with FileLock(ROOT / ".cache/mcp-peers.lock"):
        if not installed.exists() or installed.stat().st_mtime < (PEERS / "package-lock.json").stat().st_mtime:
            subprocess.run(["npm", "ci", "--no-audit", "--no-fund", "--ignore-scripts"], cwd=PEERS, check=True)


def everything_command() -> str:
    install_peers()
    return shlex.join(["node", str(MODULES / "@modelcontextprotocol/server-everything/dist/index.js")])


def playwright_command() -> str:
    install_peers()
    chromium = installed_chromium()
    browser = ["--executable-path", chromium] if chromium else ["--browser", "chromium"]
    return shlex.join(["node", str(MODULES / "@playwright/mcp/cli.js"), *browser])


def awkward_command(*options: str) -> str:
    return shlex.join([sys.executable, str(PEERS / "awkward.py"), *options])
