"""The browser that tests drive."""

import shutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Playwright

FLAGS = ["--disable-gpu", "--disable-quic"]


def find_chromium(playwright: "Playwright") -> str:
    on_path = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    return next(on_path, playwright.chromium.executable_path)
