"""Checks that need no service."""

import difflib
import os
import re
import shutil
from collections.abc import Iterator
from urllib.parse import urlsplit

from django.conf import settings

LEAST_FREE_BYTES = 2**30


def known_settings() -> set[str]:
    """The XGEN_ variables that the code reads."""
    root = settings.PACKAGE_DIR.parent
    sources = (path for package in ("xgen_web", "apps") for path in (root / package).rglob("*.py"))
    return {name for path in sources for name in re.findall(r'"(XGEN_[A-Z0-9_]+)"', path.read_text("utf-8"))}


def variables() -> Iterator[str]:
    known = known_settings()
    for name in sorted(os.environ.keys() - known):
        if name.startswith("XGEN_"):
            meant = difflib.get_close_matches(name, [*known, "DATABASE_URL", "RABBITMQ_URL", "REDIS_URL"], n=1)
            yield f"{name} is not a setting." + (f" Did you mean {meant[0]}?" if meant else "")
    public = urlsplit(settings.PUBLIC_URL)
    if settings.PUBLIC_URL and (public.scheme not in ("http", "https") or not public.hostname or public.path):
        yield "XGEN_PUBLIC_URL must be a scheme and a host with no path, such as https://xgen.example.com."
    if len(settings.SECRET_KEY) < 32:
        yield "XGEN_SECRET_KEY is short enough to guess. Use at least 32 random characters."


def home() -> Iterator[str]:
    folder = settings.XGEN_HOME
    key = folder / "secret_key"
    if not os.access(folder, os.W_OK):
        yield f"{folder} cannot be written. Change its owner, or set XGEN_HOME."
    if key.exists() and key.stat().st_mode & 0o077:
        yield f"Other users can read the secret key. Run: chmod 600 {key}"
    if (free := shutil.disk_usage(folder).free) < LEAST_FREE_BYTES:
        yield f"Only {free // 2**20} MB are free under {folder}. Free some, or lower XGEN_RETENTION_DAYS."


def front_end() -> Iterator[str]:
    if not (settings.PACKAGE_DIR / "static/app/index.html").exists():
        yield "The editor is not built. Run: make setup"
