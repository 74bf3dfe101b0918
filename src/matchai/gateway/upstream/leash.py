"""Runs a stdio server, and ends it with all its descendants when it or our worker ends, even by kill -9.

This file runs as a script, as the leader of its own process group, and imports nothing of ours.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO

ORDER = "LEASH_ORDER"


def main() -> None:
    order = json.loads(os.environ[ORDER])
    # The group's SIGTERM is for the server. We stay, to clear up after it.
    signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        server = subprocess.Popen(order["command"], env=order["env"], stderr=subprocess.PIPE)
        os.close(0)
        os.close(1)
        relay = threading.Thread(target=_relay, args=(server.stderr, order["name"], order["secrets"]))
        relay.start()
        threading.Thread(target=_watch, args=(order["worker"], server)).start()
        server.wait()
        relay.join(0.2)
    except OSError as error:
        print(f"servers.{order['name']}: {error.strerror}", file=sys.stderr, flush=True)
    finally:
        os.killpg(0, signal.SIGKILL)


def _watch(worker: int, server: subprocess.Popen[bytes]) -> None:
    while os.getppid() == worker:
        threading.Event().wait(0.5)
    server.kill()


def _relay(output: IO[bytes], name: str, secrets: list[str]) -> None:
    """Copies the server's log to ours, without its secrets."""
    for line in output:
        text = line.decode(errors="replace").rstrip()
        for secret in secrets:
            text = text.replace(secret, "[hidden]")
        with suppress(OSError):
            print(f"servers.{name}: {text}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
