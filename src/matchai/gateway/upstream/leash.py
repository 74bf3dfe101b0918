"""Runs a stdio server, and ends it with all its descendants when it or our worker ends, even by kill -9.

This file runs as a script, as the leader of its own process group, and imports nothing of ours.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time

ORDER = "LEASH_ORDER"


def main() -> None:
    order = json.loads(os.environ[ORDER])
    # The group's SIGTERM is for the server. We stay, to clear up after it.
    signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        server = subprocess.Popen(order["command"], env=order["env"])
        threading.Thread(target=_watch, args=(order["worker"], server)).start()
        server.wait()
    except OSError as error:
        print(f"Cannot start the program: {error.strerror}", file=sys.stderr, flush=True)
    finally:
        os.killpg(0, signal.SIGKILL)


def _watch(worker: int, server: subprocess.Popen[bytes]) -> None:
    while os.getppid() == worker:
        time.sleep(0.5)
    server.kill()


if __name__ == "__main__":
    main()
