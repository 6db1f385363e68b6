"""A private Postgres, RabbitMQ and Redis on loopback, with all their state in one folder."""

import contextlib
import json
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx
import psycopg
from redis import Redis, RedisError

from devtools import programs
from devtools.processes import Process, free_port, listening

PORTS = ("postgres", "redis", "amqp", "management", "epmd", "distribution")
SHARED = "XGEN_TEST_SERVICES"


def install() -> Path:
    return programs.install("services", "postgresql=18", "redis-server=8", "rabbitmq-server=4.2")


class Services:
    def __init__(self, directory: Path) -> None:
        self.directory = directory = directory.resolve()
        directory.mkdir(parents=True, exist_ok=True)
        saved = directory / "services.json"
        if not saved.exists():
            saved.touch(mode=0o600)
            saved.write_text(json.dumps({"password": secrets.token_hex(16), **{name: free_port() for name in PORTS}}))
        self.ports = json.loads(saved.read_text())
        self.password = self.ports.pop("password")
        self.prefix = install()
        self.postgres, self.redis = self._postgres(), self._redis()
        self.epmd, self.rabbitmq = self._rabbitmq()
        self.processes = [self.epmd, self.rabbitmq, self.redis, self.postgres]

    def start(self) -> "Services":
        self.epmd.start()
        self.rabbitmq.start(wait=False)
        self._create_postgres_files()
        for process in reversed(self.processes):
            process.start()
        return self

    def stop(self) -> None:
        for process in reversed(self.processes):
            process.resume()
        for process in reversed(self.processes):
            process.stop()

    def database_url(self, name: str = "postgres") -> str:
        return f"postgres://xgen:{self.password}@127.0.0.1:{self.ports['postgres']}/{name}"

    def rabbitmq_url(self, virtual_host: str = "%2F") -> str:
        return f"amqp://xgen:{self.password}@127.0.0.1:{self.ports['amqp']}/{virtual_host}"

    @property
    def redis_url(self) -> str:
        return f"redis://:{self.password}@127.0.0.1:{self.ports['redis']}/0"

    def sql(self, statement: str, *values: object, database: str = "postgres") -> list[tuple[Any, ...]]:
        with psycopg.connect(self.database_url(database), autocommit=True, connect_timeout=20) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else []

    def has_database(self, name: str) -> bool:
        return bool(self.sql("select 1 from pg_database where datname = %s", name))

    @cached_property
    def management(self) -> httpx.Client:
        """RabbitMQ's HTTP API."""
        url = f"http://127.0.0.1:{self.ports['management']}/api"
        return httpx.Client(base_url=url, auth=("xgen", self.password), timeout=60, trust_env=False)

    def allocate(self, name: str, template: str = "template1") -> dict[str, str]:
        """The settings for one installation: its own database, virtual host and key prefix."""
        if not self.has_database(name):
            self.sql(f'create database "{name}" template "{template}"')
        self.management.put(f"/vhosts/{name}", json={}).raise_for_status()  # its creator gets every permission
        return {
            "DATABASE_URL": self.database_url(name),
            "RABBITMQ_URL": self.rabbitmq_url(name),
            "REDIS_URL": self.redis_url,
            "XGEN_NAMESPACE": name,
        }

    def release(self, name: str) -> None:
        self.sql(f'drop database if exists "{name}" with (force)')
        self.management.delete(f"/vhosts/{name}")
        with Redis.from_url(self.redis_url) as redis:
            if keys := list(redis.scan_iter(f"{name}:*", count=1000)):
                redis.unlink(*keys)

    @cached_property
    def _postgres_user(self) -> dict[str, Any]:
        if not programs.IS_ROOT:
            return {}
        nobody = pwd.getpwnam("nobody")
        return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def _create_postgres_files(self) -> None:
        data = self.directory / "postgres"
        if (data / "PG_VERSION").exists():
            return
        data.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", buffering=1) as password:
            print(self.password, file=password)
            if user := self._postgres_user:
                self.directory.chmod(0o711)
                for path in (data, password.name):
                    os.chown(path, user["user"], user["group"])
            options = ["-U", "xgen", "-A", "scram-sha-256", "--pwfile", password.name, "-E", "UTF8", "--no-locale"]
            command = [str(self.prefix / "bin/initdb"), "-D", str(data), "--no-sync", *options]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=data, **user)

    def _postgres(self) -> Process:
        def ready() -> object:
            with contextlib.suppress(psycopg.OperationalError):
                return self.sql("select 1")
            return False

        command = [self.prefix / "bin/postgres", "-D", self.directory / "postgres", "-N", 400]
        command += ["-h", "127.0.0.1", "-p", self.ports["postgres"], "-k", ""]  # a socket's path could be too long
        env = {"LC_ALL": "C"}
        return Process(
            "postgres", command, self.directory, env=env, ready=ready, stop_signal=signal.SIGINT, **self._postgres_user
        )

    def _redis(self) -> Process:
        def ready() -> object:
            with contextlib.suppress(RedisError), Redis.from_url(self.redis_url) as redis:
                return redis.ping()
            return False

        config = self.private_file(
            "redis.conf", f'bind 127.0.0.1\nport {self.ports["redis"]}\nrequirepass {self.password}\nsave ""\n'
        )
        return Process("redis", [self.prefix / "bin/redis-server", config], self.directory, ready=ready)

    def _rabbitmq(self) -> tuple[Process, Process]:
        ports, home = self.ports, self.directory / "rabbitmq"
        home.mkdir(mode=0o700, exist_ok=True)
        settings = {
            "listeners.tcp.1": f"127.0.0.1:{ports['amqp']}",
            "management.tcp.ip": "127.0.0.1",
            "management.tcp.port": ports["management"],
            "default_user": "xgen",
            "default_pass": self.password,
            "management_agent.disable_metrics_collector": "true",
            "log.console.level": "warning",
        }
        config = self.private_file("rabbitmq.conf", "".join(f"{key} = {value}\n" for key, value in settings.items()))
        env = {
            "PATH": f"{self.prefix / 'bin'}:{os.defpath}",
            "HOME": home,
            "LANG": "C.UTF-8",
            "ERL_EPMD_PORT": ports["epmd"],
            "RABBITMQ_NODENAME": "xgen@localhost",
            "RABBITMQ_DIST_PORT": ports["distribution"],
            "RABBITMQ_CONFIG_FILE": config,
            "RABBITMQ_MNESIA_BASE": home / "data",
            "RABBITMQ_LOG_BASE": home / "log",
            "RABBITMQ_LOGS": "-",
            "RABBITMQ_ENABLED_PLUGINS_FILE": self.private_file("rabbitmq.plugins", "[rabbitmq_management].\n"),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
        }
        text = {key: str(value) for key, value in env.items()}
        mapper = [self.prefix / "bin/epmd", "-address", "127.0.0.1", "-port", ports["epmd"]]
        server = [self.prefix / "lib/rabbitmq/sbin/rabbitmq-server"]
        return (
            Process("epmd", mapper, self.directory, ready=lambda: listening(ports["epmd"])),
            Process(
                "rabbitmq",
                server,
                self.directory,
                env=text,
                ready=lambda: listening(ports["amqp"]) and listening(ports["management"]),
            ),
        )

    def private_file(self, name: str, text: str) -> Path:
        path = self.directory / name
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(text)
        return path


@contextlib.contextmanager
def private_services() -> Iterator[Services]:
    services = Services(Path(tempfile.mkdtemp(prefix="xgen-services-")))
    try:
        yield services.start()
    finally:
        for process in services.processes:
            process.kill()
        shutil.rmtree(services.directory)


@contextlib.contextmanager
def shared_services() -> Iterator[Services]:
    """The running set in the folder that XGEN_TEST_SERVICES names, or else a private one."""
    if not (directory := os.environ.get(SHARED)):
        with private_services() as services:
            yield services
        return
    services = Services(Path(directory))
    if not all(process.alive for process in services.processes):
        raise RuntimeError(f"Start the services first: python -m devtools services start {directory}")
    yield services
