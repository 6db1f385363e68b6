"""`make cluster`: the real services and each of XGEN's processes on this machine, until Ctrl-C."""

import contextlib
import os
import secrets
import shlex
import signal
import subprocess
import sys
from pathlib import Path

from devtools.processes import free_port, listening
from devtools.programs import IS_ROOT
from devtools.services import Services

# As root, Postgres runs as `nobody`, who cannot read root's home.
DEFAULT_DIRECTORY = Path("/var/lib/xgen-cluster" if IS_ROOT else "~/.xgen-cluster").expanduser()
XGEN = [sys.executable, "-m", "xgen_web"]


def run_cluster(directory: Path, port: int, workers: int) -> None:
    if listening(port):
        raise SystemExit(f"Port {port} is in use. Choose another: make cluster ARGS='--port {port + 1}'")
    services = Services(directory)
    if services.postgres.alive:
        raise SystemExit(f"Its services already run. To stop them: python -m devtools services stop {directory}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        stack.callback(services.stop)
        services.start()
        vectors_port = free_port()
        settings = {
            **services.allocate("xgen"),
            "XGEN_HOME": str(services.directory / "home"),
            "XGEN_SECRET_KEY": services.private_file("secret_key", secrets.token_urlsafe(48)).read_text(),
            "QDRANT_URL": f"http://127.0.0.1:{vectors_port}",
        }
        exports = services.private_file("env", "")
        exports.write_text("".join(f"export {name}={shlex.quote(value)}\n" for name, value in settings.items()))
        print(f"To use the xgen command with this cluster: . {exports}", flush=True)
        env = {**os.environ, **settings}
        subprocess.run([*XGEN, "migrate", "--verbosity=0"], env=env, check=True)
        parts = [["vectors", "--port", str(vectors_port)], ["web", "--port", str(port)], ["beat"]]
        for part in parts + [["worker"]] * workers:
            # In sessions of their own, so that Ctrl-C stops them in order, and the services last.
            process = stack.enter_context(subprocess.Popen([*XGEN, *part], env=env, start_new_session=True))
            stack.callback(process.terminate)
        os.wait()
        raise SystemExit("One of the cluster's processes ended, so all were stopped.")
