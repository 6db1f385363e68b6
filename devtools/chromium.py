"""The browser that tests drive: the one on PATH, or else Debian's, or else Playwright's own."""

import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from devtools.programs import IS_ROOT, tools_dir

if TYPE_CHECKING:
    from playwright.sync_api import Playwright

FLAGS = ["--disable-gpu", "--disable-quic"]
PACKAGES = ["--yes", "--quiet", "--no-install-recommends", "chromium", "fonts-nanum"]


def installed_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome", str(tools_dir() / "chromium/chromium"))
    return next(filter(None, map(shutil.which, names)), None)


def find_chromium(playwright: "Playwright") -> str:
    return installed_chromium() or playwright.chromium.executable_path


def install_chromium() -> None:
    if installed_chromium():
        return
    if not Path("/etc/debian_version").exists() or platform.freedesktop_os_release()["ID"] != "debian":
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    elif IS_ROOT:
        subprocess.run(["apt-get", "update", "--quiet"], check=True)
        subprocess.run(["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", *PACKAGES], check=True)
    else:
        unpack_debian_chromium(tools_dir() / "chromium")


def unpack_debian_chromium(prefix: Path) -> None:
    """Without root: download the packages that the system lacks, and run them from a folder."""
    prefix.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("lists/partial", "archives/partial"):
            Path(scratch, folder).mkdir(parents=True)
        apt = ["apt-get", f"-oDir::State::Lists={scratch}/lists", f"-oDir::Cache={scratch}", "-oDebug::NoLocking=1"]
        subprocess.run([*apt, "update", "--quiet"], check=True)
        subprocess.run([*apt, "install", "--download-only", "--reinstall", *PACKAGES, "chromium-common"], check=True)
        for package in Path(scratch).glob("archives/*.deb"):
            subprocess.run(["dpkg", "--extract", package, prefix], check=True)
    fonts = prefix / "fonts.conf"
    folders = f"<dir>/usr/share/fonts</dir><dir>{prefix}/usr/share/fonts</dir><cachedir>{prefix}/fonts</cachedir>"
    fonts.write_text(f"<fontconfig>{folders}</fontconfig>")
    found = sorted({str(path.parent) for path in prefix.glob("**/lib/*-linux-*/**/*.so*")})
    command = ["env", f"LD_LIBRARY_PATH={':'.join(found)}", f"FONTCONFIG_FILE={fonts}"]
    launcher = prefix / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*command, str(prefix / "usr/lib/chromium/chromium")])} "$@"\n')
    launcher.chmod(0o755)
