"""Which tests run, and on which profile."""

import pytest

from devtools.installation import PROFILES


def pytest_addoption(parser):
    parser.addoption("--profile", choices=PROFILES, help="run on one profile only")
    parser.addoption("--full", action="store_true", help="also run the long tests")


@pytest.fixture(scope="session", params=PROFILES)
def profile(request):
    return request.param


def pytest_collection_modifyitems(config, items):
    def wanted(item):
        if item.get_closest_marker("full") and not config.option.full:
            return False
        marker = item.get_closest_marker("profile")
        only = marker.args[0] if marker else None
        given = item.callspec.params.get("profile") if hasattr(item, "callspec") else None
        return len({only, given, config.option.profile} - {None}) <= 1

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"Tests are not skipped here: {report.longrepr}"
    return report
