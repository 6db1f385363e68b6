"""Runs one server and, when it or XGEN ends, ends everything that it started, even after XGEN was killed.

A script of its own: `python keeper.py PARENT_PID FOLDER COMMAND...`. It removes FOLDER at the end.
"""

import contextlib
import ctypes
import os
import shutil
import signal
import subprocess
import sys
import time

PR_SET_CHILD_SUBREAPER = 36
LOOK_SECONDS = 0.1


def keep(parent: int, command: list[str]) -> int:
    if sys.platform == "linux":
        # Orphans then become our children, so even a daemon that left its process group can be found.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        server = subprocess.Popen(command)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr, flush=True)
        return 127
    # The pipes must close when the server closes them.
    os.close(0)
    os.close(1)
    while os.getppid() == parent:
        pid, status = os.waitpid(-1, os.WNOHANG)
        if pid == server.pid:
            return os.waitstatus_to_exitcode(status)
        if not pid:
            time.sleep(LOOK_SECONDS)
    return 0


def end_descendants() -> None:
    import psutil

    for stop in (psutil.Process.terminate, *[psutil.Process.kill] * 3):
        processes = psutil.Process().children(recursive=True)
        for process in processes:
            with contextlib.suppress(psutil.Error):
                stop(process)
        psutil.wait_procs(processes, timeout=1)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        code = keep(int(sys.argv[1]), sys.argv[3:])
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        end_descendants()
        if sys.platform != "linux":
            # With no subreaper, orphans are found only by their process group.
            os.killpg(0, signal.SIGTERM)
        shutil.rmtree(sys.argv[2], ignore_errors=True)
    sys.exit(code if code >= 0 else 128 - code)
