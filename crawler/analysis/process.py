"""One pool process, as its parent sees it.

The standard library's pools do not serve here: when one of their processes dies, every pending
page fails with it, and none of them can be given a deadline.
"""

import asyncio
import os
import pickle
import socket
import struct
import subprocess
import sys
from collections import deque

from crawler.analysis.model import AnalysisConfig, Answer, PageSource, Unreadable

# The framing of `multiprocessing.connection`, which the child speaks.
LENGTH = struct.Struct("!i")


class ProcessEnded(Exception):
    """The process ended before it answered. `reached` says whether it had got to this page."""

    def __init__(self, *, reached: bool) -> None:
        self.reached = reached


class AnalysisProcess:
    """Answers pages in the order asked. Several may wait in its socket, so it never idles."""

    def __init__(self, config: AnalysisConfig, timeout: float) -> None:
        self.ready = False
        self.alive = True
        self._timeout = timeout
        self._waiting: deque[asyncio.Future[Answer]] = deque()
        self._asked = asyncio.Event()
        self._unsent = [_frame((config, timeout))]
        self._writer: asyncio.StreamWriter | None = None
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = _spawn(theirs.fileno())
        self._listener = asyncio.create_task(self._listen())

    @property
    def load(self) -> int:
        return len(self._waiting)

    def ask(self, source: PageSource) -> asyncio.Future[Answer]:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append(answer)
        self._asked.set()
        if self._writer is None:
            self._unsent.append(_frame(source))
        else:
            self._writer.write(_frame(source))
        return answer

    def close(self) -> None:
        self.alive = False
        self._listener.cancel()
        self._process.kill()
        self._process.wait()
        (self._writer or self._socket).close()
        for place, answer in enumerate(self._waiting):
            if not answer.done():
                answer.set_exception(ProcessEnded(reached=place == 0))
        self._waiting.clear()

    async def _listen(self) -> None:
        try:
            reader, self._writer = await asyncio.open_unix_connection(sock=self._socket)
            self._writer.write(b"".join(self._unsent))
            self._unsent.clear()
            await _receive(reader)
            self.ready = True
            while await self._asked.wait():
                async with asyncio.timeout(self._timeout or None):
                    self._answer(await _receive(reader))
        except TimeoutError:
            self._answer(Unreadable(f"not analysed within {self._timeout:g} s (ANALYSIS_TIMEOUT)"))
            self.close()
        except (asyncio.IncompleteReadError, ConnectionError):
            self.close()

    def _answer(self, answer: Answer) -> None:
        asker = self._waiting.popleft()
        if not asker.done():
            asker.set_result(answer)
        if not self._waiting:
            self._asked.clear()


def _spawn(socket_number: int) -> subprocess.Popen[bytes]:
    """Our import path goes along, since under Scrapyd the project is an egg that only we know."""
    program = ["-P", "-m", "crawler.analysis.child", str(socket_number), str(os.getpid())]
    return subprocess.Popen(
        [sys.executable, *program],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        pass_fds=[socket_number],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        # Out of reach of Ctrl-C, so that the pages in hand are finished.
        process_group=0,
    )


def _frame(message: object) -> bytes:
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


async def _receive(reader: asyncio.StreamReader) -> Answer:
    (length,) = LENGTH.unpack(await reader.readexactly(LENGTH.size))
    answer: Answer = pickle.loads(await reader.readexactly(length))
    return answer
