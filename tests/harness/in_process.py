"""Django in the test process itself, on an embedded home that the whole session shares."""

import os
import shutil
import tempfile
from pathlib import Path

import django
import pytest

from devtools import databases
from devtools.flows import Flow

# Read by the harness, not by XGEN.
KEPT = ("XGEN_TEST_", "XGEN_TOOLS_DIR")


def set_up_django():
    """Called before any test module is imported, so that they can import models."""
    home = Path(tempfile.mkdtemp(prefix="xgen-home-"))
    databases.copy_sqlite(home)
    for name in os.environ.keys() - databases.clean_environment().keys():
        if not name.startswith(KEPT):
            del os.environ[name]
    os.environ.update(XGEN_HOME=str(home), XGEN_EGRESS_ALLOW="127.0.0.1", DJANGO_SETTINGS_MODULE="xgen_web.settings")
    django.setup()


def pytest_unconfigure():
    from django.conf import settings

    shutil.rmtree(settings.XGEN_HOME, ignore_errors=True)


@pytest.fixture(scope="session", autouse=True)
async def _close_hooks():
    yield
    from apps.common import hooks

    for close in reversed(hooks.closers):
        await close()


@pytest.fixture(scope="session")
def run_flow():
    """`await run_flow(flow, **inputs)` returns the run, as `xgen run` would. A file input takes a `Path`."""
    from apps.common.db import db
    from apps.workflows.runtime.local import read_document, run_here, temporary_workflow

    async def run_flow(flow, /, **inputs):
        return await run_here(await db(temporary_workflow, read_document(dict(flow))), inputs)

    return run_flow


@pytest.fixture(scope="session")
def run_node(run_flow):
    """`await run_node(type, **params)` returns the node's outputs, or raises its error. A `Path` is uploaded."""
    from apps.common.errors import UserError

    async def run_node(type, options=None, /, **params):
        files = {name: value for name, value in params.items() if isinstance(value, Path)}
        params |= {name: f"{{{{ start.{name} }}}}" for name in files}
        flow = Flow(**dict.fromkeys(files, "file")).add("node", type, {"params": params, **(options or {})})
        run = await run_flow(flow.output(outputs="{{ node }}"), **files)
        if error := run["error"]:
            assert error["code"] not in ("error", "internal"), error
            raise UserError(error["message"], ko=error["message_ko"], code=error["code"], field=error["field"])
        return run["outputs"].get("outputs")

    return run_node
