"""Beginning, resuming, joining and looking up harvests."""

import secrets
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

import msgspec

from crawler.batching import batches
from crawler.errors import AlreadyRunning, UsageError
from crawler.redaction import redact
from crawler.store.backends.base import Backend, Row
from crawler.store.layout import HARVESTS
from crawler.store.models import UNFINISHED, Harvest, Job, Worker, now
from crawler.store.workers import Workers

RESUME_WITHIN = timedelta(hours=12)
# Most callers want only the newest few.
LOADED_AT_ONCE = 20


class Harvests:
    def __init__(self, backend: Backend, workers: Workers) -> None:
        self._backend = backend
        self._workers = workers

    def begin(
        self,
        job: Job,
        *,
        name: str | None = None,
        shared: bool = False,
        resume_within: timedelta = RESUME_WITHIN,
    ) -> Harvest:
        """The harvest for this process to work on, held until the store is closed.

        That is the job's interrupted harvest if it is recent and had the same arguments, or else a
        new one. With `shared`, a running harvest of the same name is joined.
        """
        job = _without_passwords(job)
        with self._workers.holding("begin"):
            self._workers.forget_dead()
            rivals = [
                other
                for other in self.unfinished()
                if other.job.key == job.key or (shared and other.name == name)
            ]
            harvest = self._join(job, name if shared else None, rivals)
            harvest = harvest or self._resume(job, rivals, resume_within) or self._new(job)
            harvest.name, harvest.seq = name, self._backend.advance()
            self._backend.patch(HARVESTS, [{"_id": harvest.id, "name": name, "seq": harvest.seq}])
            self._workers.enter(harvest.id)
        return harvest

    def _join(self, job: Job, name: str | None, rivals: list[Harvest]) -> Harvest | None:
        for other in rivals:
            joins = name is not None and other.name == name
            # A restarted container must not be turned away by the one that it replaces.
            live = self._workers.live if joins else self._workers.surely_live
            if not (workers := live(other.id)):
                continue
            if not joins:
                raise AlreadyRunning(_held_by(other, workers[0]))
            if differences := job.differences(other.job):
                raise UsageError(
                    f"The harvest {name!r} is running with other arguments: this worker differs "
                    f"in {', '.join(differences)}."
                )
            return other
        return None

    def _resume(self, job: Job, rivals: list[Harvest], within: timedelta) -> Harvest | None:
        resumed = None
        for other in rivals:
            if not job.differences(other.job) and now() - other.started < within:
                resumed = other
            # One that has begun to publish is completed by the site's next publication instead.
            # A rereading fetches nothing, so it does not replace a harvest that does.
            elif other.state == "running" and (other.is_rereading or not job.rereads):
                other.state, other.outcome, other.finished = "abandoned", "failed", now()
                other.reasons = ["It was interrupted, and a later harvest started afresh."]
                self.save(other)
        return resumed

    def _new(self, job: Job) -> Harvest:
        started = now()
        key = f"{started:%Y%m%d-%H%M%S}-{started.microsecond // 1000:03}{secrets.token_hex(1)}"
        harvest = Harvest(id=key, job=job, seq=self._backend.advance(), started=started)
        self.save(harvest)
        return harvest

    def save(self, harvest: Harvest) -> None:
        row = msgspec.to_builtins(harvest, builtin_types=[datetime])
        row |= {"_id": row.pop("id"), "site": harvest.job.site, "key": harvest.job.key}
        row["reasons"] = [redact(reason) for reason in harvest.reasons]
        self._backend.put(HARVESTS, [row])

    def get(self, harvest: str) -> Harvest | None:
        row = self._backend.get(HARVESTS, [harvest]).get(harvest)
        return _harvest(row) if row else None

    def unfinished(self) -> list[Harvest]:
        """Those that are running or were interrupted, the oldest first."""
        rows = self._backend.select(HARVESTS, {"state": {"$in": list(UNFINISHED)}})
        return sorted(map(_harvest, rows), key=lambda harvest: (harvest.seq, harvest.id))

    def find(
        self, *, site: str | None = None, key: str | None = None, name: str | None = None
    ) -> Iterator[Harvest]:
        """All harvests, or those of a site, a job's key or a name; the newest first."""
        given = {"site": site, "key": key, "name": name}
        where = {column: value for column, value in given.items() if value is not None}
        rows = self._backend.select(HARVESTS, where, columns=["_id", "seq"])
        rows.sort(key=lambda row: (row["seq"] or 0, row["_id"]), reverse=True)
        for ids in batches((row["_id"] for row in rows), LOADED_AT_ONCE):
            loaded = self._backend.get(HARVESTS, ids)
            yield from (_harvest(loaded[key]) for key in ids if key in loaded)

    def last(
        self, job: Job, states: Collection[str] = (), *, rereadings: bool = False
    ) -> Harvest | None:
        """The job's newest harvest, or its newest in one of `states`."""
        return self._last(job.key, states, rereadings)

    def last_of_jobs(
        self, site: str | None = None, states: Collection[str] = (), *, rereadings: bool = False
    ) -> list[Harvest]:
        """As `last`, for each job of the store or of a site; the oldest first."""
        rows = self._backend.select(HARVESTS, {"site": site} if site else {}, columns=["key"])
        found = (self._last(key, states, rereadings) for key in {row["key"] for row in rows})
        return sorted(filter(None, found), key=lambda harvest: (harvest.seq, harvest.id))

    def _last(self, key: str, states: Collection[str], rereadings: bool) -> Harvest | None:
        for harvest in self.find(key=key):
            if (not states or harvest.state in states) and (rereadings or not harvest.is_rereading):
                return harvest
        return None

    def published(self, sites: Sequence[str]) -> set[str]:
        """The ids of these sites' published harvests."""
        where = {"site": {"$in": list(sites)}, "state": "published"}
        return {row["_id"] for row in self._backend.select(HARVESTS, where, columns=["_id"])}

    def moved_from(self, harvest: Harvest) -> str | None:
        """The server of the site's last published harvest, if this one's is another."""
        published = (one for one in self.find(site=harvest.job.site) if one.state == "published")
        last = next(published, harvest).job.server
        return None if last == harvest.job.server else last

    def sites(self) -> list[str]:
        return sorted({row["site"] for row in self._backend.scan(HARVESTS, {}, columns=["site"])})


def _harvest(row: Row) -> Harvest:
    filled = {name: value for name, value in row.items() if value is not None}
    return msgspec.convert({**filled, "id": row["_id"]}, Harvest)


def _without_passwords(job: Job) -> Job:
    def clean(value: object) -> object:
        if isinstance(value, dict):
            return {name: clean(one) for name, one in value.items()}
        return redact(value) if isinstance(value, str) else value

    return msgspec.convert(clean(msgspec.to_builtins(job)), Job)


def _held_by(harvest: Harvest, worker: Worker) -> str:
    return (
        f"The harvest of {harvest.job.start} is already running: process {worker.pid} on "
        f"{worker.host} has held it since {worker.since:%Y-%m-%d %H:%M:%S} UTC."
    )
