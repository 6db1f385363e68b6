"""The `xgen` command. Each subcommand is a Django management command of one of our apps."""

import gc
import os
import sys
from importlib.metadata import PackageNotFoundError, version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from apps.search.scratch_home import scratch_home


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "xgen_web.settings"
    gc.set_threshold(20_000, 20, 20)  # starting up, like a run, makes thousands of objects and almost no cycles
    try:
        match sys.argv[1:]:
            case ["--version"]:
                print(_version())
            case [] | ["-h" | "--help" | "help"]:
                django.setup()
                print(_usage())
            case ["search", *_] as arguments:
                with scratch_home():
                    django.setup()
                    execute_from_command_line(["xgen", *arguments])
            case arguments:
                django.setup()
                gc.freeze()  # or a short command spends a tenth of its time in the last collection
                execute_from_command_line(["xgen", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(f"xgen: {error}")


def _version() -> str:
    try:
        return version("xgen")
    except PackageNotFoundError:
        return "unknown: not installed"


def _usage() -> str:
    ours = {name: app for name, app in get_commands().items() if app.startswith(("apps.", "xgen_web"))}
    helps = {name: load_command_class(app, name).help.split(". ")[0].rstrip(".") for name, app in ours.items()}
    helps.setdefault("migrate", "Bring the database up to date")
    lines = (f"  {name:10}{text}" for name, text in sorted(helps.items()))
    return "\n".join(["Usage: xgen COMMAND [--help]", "", *lines])
