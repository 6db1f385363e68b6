"""One XGEN installation, run as the real commands in processes of their own."""

import contextlib
import secrets
import sqlite3
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import httpx

from apps.common import exact_json
from devtools import databases
from devtools.client import Client
from devtools.databases import ROOT
from devtools.processes import Process, free_port, listening
from devtools.services import Services

PROFILES = ("embedded", "cluster")

# One process for all three, because each start costs a second.
ENROL = """
import contextlib, io, sys
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.test import Client
name, role = sys.argv[1:]
user = get_user_model().objects.filter(username=name)
with contextlib.redirect_stdout(io.StringIO()):
    if not user.exists():
        call_command("user", "add", name, "--role", role)
call_command("token", name)
browser = Client()
browser.force_login(user.get())
print(browser.session.session_key)
"""


def has_command(name: str) -> bool:
    return any(any(ROOT.glob(f"{app}/management/commands/{name}.py")) for app in ("apps/*", "xgen_web"))


class Installation:
    """Embedded without `services`, and a cluster with them. Nothing runs until `start`."""

    def __init__(
        self,
        directory: Path,
        services: Services | None = None,
        *,
        env: Mapping[str, object] | None = None,
        migrated: bool = True,
        command: Sequence[object] = (sys.executable, "-m", "xgen_web"),
        cwd: Path = ROOT,
    ) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        self.directory, self.services, self.command, self.cwd = directory, services, list(map(str, command)), cwd
        self.profile = "cluster" if services else "embedded"
        self.name = f"xgen_{secrets.token_hex(6)}"
        self.home = directory / "home"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes: dict[str, Process] = {}
        self._clients: dict[str, Client] = {}
        self.env = databases.clean_environment()
        self.env |= {"XGEN_HOME": str(self.home), "XGEN_EGRESS_ALLOW": "127.0.0.1", "PYTHONUNBUFFERED": "1"}
        if services:
            self.env |= services.allocate(self.name, databases.postgres_template(services) if migrated else "template1")
            self.env["XGEN_SECRET_KEY"] = secrets.token_urlsafe(48)
            self._vectors_port = free_port()
            if has_command("vectors"):
                self.env["QDRANT_URL"] = f"http://127.0.0.1:{self._vectors_port}"
        elif migrated:
            databases.copy_sqlite(self.home)
        self.env = self._env_with(env)

    def _env_with(self, changes: Mapping[str, object] | None) -> dict[str, str]:
        return {name: str(value) for name, value in {**self.env, **(changes or {})}.items() if value is not None}

    def process(self, role: str, name: str = "", *, port: int = 0, env: Mapping[str, object] | None = None) -> Process:
        """The process called `name` (by default its role), defined on first use and not yet started."""
        name = name or role
        if name not in self.processes:
            command, ready = [*self.command, role], lambda: True
            if role in ("serve", "web"):
                command, ready = [*command, "--port", str(port or self.port)], lambda: is_ready(port or self.port)
            elif role == "vectors":
                command, ready = [*command, "--port", str(self._vectors_port)], lambda: listening(self._vectors_port)
            self.processes[name] = Process(
                name, command, self.directory, env=self._env_with(env), ready=ready, cwd=self.cwd
            )
        return self.processes[name]

    @property
    def web(self) -> Process:
        return self.process("web" if self.services else "serve")

    @property
    def worker(self) -> Process:
        """The process that executes runs. Embedded, it is `web`."""
        return self.process("worker" if self.services else "serve")

    def start(self, *roles: str) -> Self:
        """Start these parts of a cluster, or all of them."""
        if not self.services:
            roles = ("serve",)
        roles = roles or ("web", "worker", *filter(has_command, ("beat", "vectors")))
        for process in [self.process(role).start(wait=False) for role in roles]:
            process.wait_ready()
        return self

    def stop(self) -> None:
        for process in reversed(self.processes.values()):
            process.stop()

    def restart(self) -> Self:
        running = [process for process in self.processes.values() if process.alive]
        self.stop()
        for process in [process.start(wait=False) for process in running]:
            process.wait_ready()
        return self

    def cli(
        self, *arguments: object, check: bool = True, env: Mapping[str, object] | None = None, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Run `xgen ARGUMENTS` with this installation's settings."""
        return self._run([*self.command, *arguments], check, env, **options)

    def python(self, code: str, *arguments: object) -> str:
        """Run Python with Django set up for this installation, and return what it prints."""
        command = [sys.executable, "-c", f"import django; django.setup()\n{code}", *arguments]
        return self._run(command, True, {"DJANGO_SETTINGS_MODULE": "xgen_web.settings"}, cwd=ROOT).stdout

    def _run(
        self, command: list[object], check: bool, env: Mapping[str, object] | None, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        options = {"cwd": self.cwd, "timeout": 240, "input": "", **options}
        words = list(map(str, command))
        done = subprocess.run(words, env=self._env_with(env), capture_output=True, text=True, **options)
        if check and done.returncode:
            raise AssertionError(
                f"{words} exited with {done.returncode}:\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}"
            )
        return done

    def sql(self, statement: str) -> list[tuple[Any, ...]]:
        if self.services:
            return self.services.sql(statement, database=self.name)
        path = self.home / databases.SQLITE_FILE
        with contextlib.closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
            return database.execute(statement).fetchall()

    def client(self, role: str = "admin", name: str = "") -> Client:
        """The API client of the user called `name` (by default the role), who is added on first use."""
        name = name or role
        if name not in self._clients:
            token, session_key = self.python(ENROL, name, role).split()[-2:]
            self._clients[name] = Client(self.url, token, username=name, session_key=session_key)
        return self._clients[name]

    def stranger(self) -> Client:
        """A client with no token."""
        return self._clients.setdefault("", Client(self.url))

    def run_file(self, flow: object, *arguments: object, check: bool = True) -> Any:
        """`xgen run` on a workflow, returning the run that it prints."""
        path = self.directory / f"flow-{secrets.token_hex(4)}.json"
        path.write_bytes(exact_json.dump_bytes(flow))
        return exact_json.loads(self.cli("run", path, *arguments, check=check).stdout)

    @property
    def log(self) -> str:
        return "".join(f"--- {name}\n{process.log}" for name, process in self.processes.items())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._clients.values():
            client.close()
        for process in self.processes.values():
            process.kill()
        if self.services and all(process.alive for process in self.services.processes):
            self.services.release(self.name)


def is_ready(port: int) -> bool:
    with contextlib.suppress(httpx.TransportError):
        url = f"http://127.0.0.1:{port}/readyz"
        return listening(port) and httpx.get(url, trust_env=False, verify=False).is_success
    return False
