"""Programs from conda-forge, installed on first use without root or Docker."""

import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

IS_ROOT = os.geteuid() == 0


def tools_dir() -> Path:
    # Postgres refuses root and runs as `nobody`, who cannot read root's home.
    default = "/var/cache/xgen-tools" if IS_ROOT else "~/.cache/xgen-tools"
    return Path(os.environ.get("XGEN_TOOLS_DIR", default)).expanduser()


def install(name: str, *packages: str) -> Path:
    """The folder that holds these packages and what they depend on."""
    prefix = tools_dir() / name
    prefix.mkdir(parents=True, exist_ok=True)
    stamp, wanted = prefix / ".installed", " ".join(packages)
    with FileLock(tools_dir() / f"{name}.lock"):
        if not stamp.exists() or stamp.read_text() != wanted:
            print(f"Installing {wanted} into {prefix}", file=sys.stderr)
            with ThreadPoolExecutor(1) as thread:  # the caller may be inside an event loop
                thread.submit(asyncio.run, _solve_and_install(prefix, packages)).result()
            stamp.write_text(wanted)
    return prefix


async def _solve_and_install(prefix: Path, packages: tuple[str, ...]) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=tools_dir() / "packages", show_progress=False)
