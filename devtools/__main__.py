import argparse
from pathlib import Path

from devtools import minio
from devtools.chromium import install_chromium
from devtools.cluster import DEFAULT_DIRECTORY, run_cluster
from devtools.services import Services, install


def install_all(_: argparse.Namespace) -> None:
    install()
    minio.install()
    install_chromium()


def services(arguments: argparse.Namespace) -> None:
    chosen = Services(arguments.directory)
    if arguments.action == "start":
        chosen.start()
    elif arguments.action == "stop":
        chosen.stop()
    for process in chosen.processes:
        print(f"{process.name}: {process.pid or 'stopped'}")


def settings(arguments: argparse.Namespace) -> None:
    for name, value in Services(arguments.directory).allocate(arguments.name).items():
        print(f"export {name}={value}")


parser = argparse.ArgumentParser(prog="python -m devtools")
commands = parser.add_subparsers(required=True)

command = commands.add_parser("services", help="run Postgres, RabbitMQ and Redis in the background")
command.add_argument("action", choices=["start", "stop", "status"])
command.add_argument("directory", type=Path)
command.set_defaults(run=services)

command = commands.add_parser("settings", help="make a database and a virtual host there, and print their settings")
command.add_argument("directory", type=Path)
command.add_argument("name")
command.set_defaults(run=settings)

command = commands.add_parser("install", help="install the services and the browser that tests need")
command.set_defaults(run=install_all)

command = commands.add_parser("cluster", help="run the services and a whole cluster until Ctrl-C")
command.add_argument("--directory", type=Path, default=DEFAULT_DIRECTORY)
command.add_argument("--port", type=int, default=8000)
command.add_argument("--workers", type=int, default=1)
command.set_defaults(run=lambda given: run_cluster(given.directory, given.port, given.workers))

parsed = parser.parse_args()
parsed.run(parsed)
