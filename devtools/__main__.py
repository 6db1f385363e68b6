import argparse
from pathlib import Path

from devtools.services import Services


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

parsed = parser.parse_args()
parsed.run(parsed)
