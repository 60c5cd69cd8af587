"""The processes that work on a store, and the locks they hold. A dead process holds nothing."""

import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from datetime import timedelta

from crawler.errors import StoreError
from crawler.store import processes
from crawler.store.backends.base import Backend, Row
from crawler.store.layout import LOCKS, WORKERS
from crawler.store.models import Json, Worker, now

BEAT_SECONDS = 2.0
# A process on another machine counts as dead after this long without a beat.
LEASE = timedelta(seconds=20)
LOCK_POLL_SECONDS = 0.05
WATCH_SECONDS = 0.25


class Workers:
    """This process among the others. Once it takes a lock or a harvest, a thread beats for it."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.id = secrets.token_hex(6)
        self._me: Worker | None = None
        self._progress: Json = {}
        self._writing = threading.Lock()
        self._leaving = threading.Event()

    def enter(self, harvest: str | None = None) -> None:
        """Be seen by the others, as working on `harvest`."""
        first = self._me is None
        self._me = Worker(
            id=self.id,
            host=socket.gethostname(),
            pid=os.getpid(),
            machine=processes.machine(),
            born=processes.birth(os.getpid()) or "",
            since=now(),
            beat=now(),
            harvest=harvest,
        )
        self._beat()
        if first:
            threading.Thread(target=self._keep_beating, name="heartbeat", daemon=True).start()

    def report(self, progress: Json) -> None:
        """Have the next beat carry these figures. It does no I/O, so any thread may call it."""
        self._progress = dict(progress)

    def leave(self) -> None:
        """Give up every lock and harvest. If the store is away, the lease does it instead."""
        self._leaving.set()
        if self._me is not None:
            with self._writing, suppress(StoreError):
                self._backend.delete(WORKERS, {"_id": self.id})
                self._backend.delete(LOCKS, {"holder": self.id})

    def live(self, harvest: str) -> list[Worker]:
        """The living workers of a harvest, the earliest first."""
        workers = map(_worker, self._backend.select(WORKERS, {"harvest": harvest}))
        return sorted(filter(_is_alive, workers), key=lambda worker: (worker.since, worker.id))

    def others(self, harvest: str) -> set[str]:
        """The ids of its other workers that are alive, and not frozen."""
        return {w.id for w in self.live(harvest) if w.id != self.id and now() - w.beat < LEASE}

    def surely_live(self, harvest: str) -> list[Worker]:
        """As `live`, but one on another machine is watched until it beats or its lease ends."""
        beats = {worker.id: worker.beat for worker in self.live(harvest)}
        while workers := self.live(harvest):
            if any(w.machine == processes.machine() or w.beat != beats.get(w.id) for w in workers):
                break
            time.sleep(WATCH_SECONDS)
        return workers

    def forget_dead(self) -> None:
        for worker in map(_worker, self._backend.select(WORKERS, {})):
            if not _is_alive(worker):
                self._backend.delete(WORKERS, {"_id": worker.id, "beat": worker.beat})

    def acquire(self, lock: str) -> bool:
        """Take a lock unless another live process has it. It is held until released or death."""
        if self._me is None:
            self.enter()
        self._backend.add(LOCKS, [{"_id": lock, "holder": self.id}])
        holder = self._holder(lock)
        if holder is None or holder == self.id:
            return holder == self.id or self.acquire(lock)
        if any(_is_alive(_worker(row)) for row in self._backend.get(WORKERS, [holder]).values()):
            return False
        self._backend.update(LOCKS, {"_id": lock, "holder": holder}, {"holder": self.id})
        return self._holder(lock) == self.id

    def confirm(self, lock: str) -> None:
        """Stop a process that was cut off for so long that another took its lock."""
        if self._holder(lock) != self.id:
            raise StoreError("This process lost touch with the store, and another took over.")

    def release(self, lock: str) -> None:
        self._backend.delete(LOCKS, {"_id": lock, "holder": self.id})

    @contextmanager
    def holding(self, lock: str) -> Iterator[None]:
        """Wait for a lock, and hold it for the block."""
        while not self.acquire(lock):
            time.sleep(LOCK_POLL_SECONDS)
        try:
            yield
        finally:
            with suppress(StoreError):
                self.release(lock)

    def _holder(self, lock: str) -> str | None:
        row = self._backend.get(LOCKS, [lock]).get(lock)
        return row["holder"] if row else None

    def _keep_beating(self) -> None:
        while not self._leaving.wait(BEAT_SECONDS):
            # The thread that does the work meets the same failure, and reports it.
            with suppress(StoreError):
                self._beat()

    def _beat(self) -> None:
        with self._writing:
            if self._me is not None and not self._leaving.is_set():
                row = asdict(replace(self._me, beat=now(), progress=self._progress))
                self._backend.put(WORKERS, [{"_id": row.pop("id"), **row}])


def _worker(row: Row) -> Worker:
    return Worker(id=row.pop("_id"), **row)


def _is_alive(worker: Worker) -> bool:
    if worker.machine == processes.machine():
        born = processes.birth(worker.pid)
        if born != "":
            return born == worker.born
    # A beat from the future was timed by a wrong clock, and must not hold a lock until then.
    return abs(now() - worker.beat) < LEASE
