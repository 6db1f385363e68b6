"""Fixtures that drive Chromium. They are synchronous, so tests that use them are plain functions."""

import asyncio
import re
from urllib.parse import urlsplit

import pytest

from devtools.chromium import FLAGS, find_chromium
from devtools.databases import ROOT

FAILED = pytest.StashKey()


@pytest.fixture(scope="session")
def _chromium():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=FLAGS)
        # Playwright leaves its loop marked as running, which would stop async tests and the ORM between its tests.
        loop = asyncio.get_running_loop()
        asyncio._set_running_loop(None)
        yield browser, loop
        asyncio._set_running_loop(loop)
        browser.close()
    asyncio._set_running_loop(None)


@pytest.fixture
def open_page(_chromium, request):
    """Opens a page in a browser context of its own, signed in as the client's user if it has one.

    The test fails if the page throws, logs an error or loads from another host. `page.errors` lists those so far.
    """
    if not (ROOT / "xgen_web/static/app/index.html").exists():
        pytest.fail("Build the front end first: cd frontend && npm run build")
    browser, loop = _chromium
    pages = []

    def open_page(client, **options):
        options = {"viewport": {"width": 1440, "height": 900}, "locale": "en-US", **options}
        context = browser.new_context(base_url=client.url, **options)
        context.set_default_timeout(45_000)
        if client.session_key:
            context.add_cookies([{"name": "sessionid", "value": client.session_key, "url": client.url}])
        pages.append(page := context.new_page())
        _collect_errors(page)
        return page

    asyncio._set_running_loop(loop)
    try:
        yield open_page
        for number, page in enumerate(pages):
            if request.node.stash.get(FAILED, False) and not page.is_closed():
                name = re.sub(r"\W+", "-", request.node.name)
                page.screenshot(path=ROOT / "test-results" / f"{name}{number}.png")
    finally:
        for page in pages:
            page.context.close()
        asyncio._set_running_loop(None)
    assert [error for page in pages for error in page.errors] == []


def _collect_errors(page):
    def on_console(message):
        # Chromium logs every 4xx, though the page expects and shows them.
        if message.type == "error" and "responded with a status of 4" not in message.text:
            page.errors.append(f"{message.text} ({message.location.get('url')})")

    def on_request(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname not in ("127.0.0.1", "localhost"):
            page.errors.append(f"Loaded from another host: {request.url}")

    page.errors = []
    page.on("console", on_console)
    page.on("request", on_request)
    page.on("pageerror", lambda error: page.errors.append(error.stack or error.message))


@pytest.fixture
def page(api, open_page):
    """A blank page, signed in as the user of `api`. `page.goto("/workflows")` is relative to the installation."""
    return open_page(api)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed:
        item.stash[FAILED] = True
    return report
