"""The program that a pool process runs: it answers pages over a socket until that closes."""

import gc
import math
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection

from crawler.analysis.analyser import Analyser
from crawler.analysis.model import ALLOCATIONS_BETWEEN_COLLECTIONS

PARENT_CHECK_SECONDS = 0.2


def serve(connection: Connection) -> None:
    config, timeout = connection.recv()
    analyser = Analyser(config)
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    connection.send(None)
    while True:
        source = connection.recv()
        # The parent enforces the timeout. The alarm ends an orphan that is stuck in C code.
        signal.alarm(math.ceil(2 * timeout))
        answer = analyser.analyse(source)
        signal.alarm(0)
        connection.send(answer)


def exit_with(parent: int) -> None:
    """A killed parent cannot stop us, and a busy child does not notice its socket closing."""
    while os.getppid() == parent:
        time.sleep(PARENT_CHECK_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    socket_number, parent_id = map(int, sys.argv[1:])
    threading.Thread(target=exit_with, args=(parent_id,), daemon=True).start()
    with suppress(EOFError, ConnectionError):
        serve(Connection(socket_number))
