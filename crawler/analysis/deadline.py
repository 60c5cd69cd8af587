"""A limit on the processor time of a block that runs in the spider's own process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Overdue(BaseException):
    """It is no `Exception`, so that the code that it interrupts cannot swallow it."""


@contextmanager
def cpu_deadline(seconds: float) -> Iterator[None]:
    """Raise `Overdue` in the block after so long. Signals reach only the main thread."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _interrupt(*_: object) -> None:
    raise Overdue
