"""Fixtures that run XGEN as its users do."""

import contextlib

import pytest

from devtools.installation import Installation
from devtools.services import private_services, shared_services
from tests.harness.mock_server import MockServer

_open = []


@pytest.fixture(scope="session")
def services():
    with shared_services() as running:
        yield running


@contextlib.contextmanager
def _installation(directory, services, **options):
    with Installation(directory, services, **options) as installation:
        _open.append(installation)
        try:
            yield installation
        finally:
            _open.remove(installation)


@pytest.fixture(scope="module")
def xgen(install_for_module):
    """A running installation that one file's tests share, so that no file depends on which ran before it."""
    return install_for_module()


@pytest.fixture(scope="module")
def api(xgen):
    return xgen.client("admin")


def _factory(default_profile, request, tmp_path_factory):
    with contextlib.ExitStack() as stack:

        def install(*roles, profile=default_profile, start=True, own_services=False, **options):
            services = None
            if profile == "cluster":
                services = (
                    stack.enter_context(private_services()) if own_services else request.getfixturevalue("services")
                )
            installation = stack.enter_context(_installation(tmp_path_factory.mktemp(profile), services, **options))
            return installation.start(*roles) if start else installation

        yield install


@pytest.fixture
def install(profile, request, tmp_path_factory):
    """Makes private installations, which end with the test."""
    yield from _factory(profile, request, tmp_path_factory)


@pytest.fixture(scope="module")
def install_for_module(profile, request, tmp_path_factory):
    yield from _factory(profile, request, tmp_path_factory)


@pytest.fixture
def server():
    with MockServer() as running:
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.failed:
        for installation in _open:
            for name, process in installation.processes.items():
                if log := process.log[-5000:]:
                    report.sections.append((f"end of the log of {name}", log))
    return report
