"""Run a module, as `python -m` would, for as long as standard input stays open.

The system closes a parent's end of a pipe however the parent dies, so its children do not outlive even SIGKILL.
"""

import os
import runpy
import signal
import sys
import threading
import time

SECONDS_TO_STOP = 5


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(SECONDS_TO_STOP)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
