"""A throwaway installation for `xgen search`, chosen before Django reads its settings."""

import os
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

PREFIX = "xgen-search-"


@contextmanager
def scratch_home() -> Iterator[None]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it, too, removes the folder
    for name in ("DATABASE_URL", "RABBITMQ_URL", "REDIS_URL", "QDRANT_URL"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory(prefix=PREFIX) as home:
        os.environ["XGEN_HOME"] = home
        yield
