"""Writes a harvest's staged findings into the records and the changes.

Saving the state "publishing" is the point of no return. Before it the published records are
untouched; after it, whoever next needs the site completes the work, which can be done twice.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from crawler.batching import batches
from crawler.errors import StoreError
from crawler.store.backends.base import Backend
from crawler.store.changes import Changes
from crawler.store.findings import Finding, Findings
from crawler.store.harvests import Harvests
from crawler.store.layout import RECORDS
from crawler.store.models import Harvest, Json, now
from crawler.store.values import typed, values_of
from crawler.store.workers import Workers
from extraction.identity import Shape

TIMES = ("first_seen", "last_seen", "harvest")


class Publications:
    def __init__(self, backend: Backend, workers: Workers) -> None:
        self._backend = backend
        self._workers = workers
        self._harvests = Harvests(backend, workers)
        self._findings = Findings(backend)
        self._changes = Changes(backend, workers)

    @contextmanager
    def exclusively(self, site: str) -> Iterator[None]:
        """In the block the site's records are whole, and no other process changes them."""
        with self._workers.holding(_lock(site)):
            self._complete(site)
            yield

    def commit(self, harvest: Harvest) -> None:
        """Save a harvest as held, or as publishing and publish it. Call it `exclusively`."""
        self._workers.confirm(_lock(harvest.job.site))
        self._harvests.save(harvest)
        self._complete(harvest.job.site)

    def complete(self, site: str) -> None:
        """Wait for a live process's publication of the site, or complete a dead one's."""
        if self._begun([site]):
            with self.exclusively(site):
                return

    @contextmanager
    def steady(self, sites: Sequence[str]) -> Iterator[None]:
        """What the block reads of these sites is of one night, or else it ends in a StoreError."""
        if self._backend.has_transactions:
            with self._backend.snapshot():
                yield
            return
        for site in {harvest.job.site for harvest in self._begun(sites)}:
            self.complete(site)
        before = self._harvests.published(sites)
        yield
        begun = {harvest.id for harvest in self._begun(sites)}
        if overtaking := begun | (self._harvests.published(sites) - before):
            raise StoreError(
                f"The harvest {min(overtaking)} was published while the records were being read, "
                "so they would mix two nights: try again."
            )

    def _begun(self, sites: Sequence[str]) -> list[Harvest]:
        unfinished = self._harvests.unfinished()
        return [one for one in unfinished if one.state == "publishing" and one.job.site in sites]

    def _complete(self, site: str) -> None:
        for harvest in self._begun([site]):
            with self._backend.atomically():
                self._apply(harvest)
                self._harvests.save(replace(harvest, state="published", finished=now()))
            self._findings.strip(harvest)

    def _apply(self, harvest: Harvest) -> None:
        shapes = harvest.shapes_by_name()
        seen = {"last_seen": harvest.seen_at, "harvest": harvest.id}
        for batch in batches(self._findings.staged(harvest)):
            self._workers.confirm(_lock(harvest.job.site))
            known = [key for key, _, finding in batch if finding and finding.change != "new"]
            times = self._backend.get(RECORDS, known, TIMES)
            written, touched = [], []
            changes: list[Json] = []
            for key, seq, finding in batch:
                if finding:
                    shape = shapes.get(finding.record["schema"]) or Shape(name="")
                    row = _record(finding, shape) | {"first_seen": harvest.seen_at, "seq": seq}
                    written.append(row | times.get(key, {}) | (seen if finding.found else {}))
                    changes += _changes(harvest, finding, shape)
                elif seq is not None:
                    touched.append({"_id": key, "seq": seq, **seen})
            # Records first: whoever reads a change must find the record that it speaks of.
            self._backend.put(RECORDS, written)
            self._backend.patch(RECORDS, touched)
            self._changes.append(changes)


def _lock(site: str) -> str:
    return f"publish:{site}"


def _record(finding: Finding, shape: Shape) -> Json:
    return {
        **finding.record,
        "fields": typed(finding.record["fields"], shape),
        "status": "gone" if finding.change == "gone" else "active",
        "shown_on": finding.shown_on,
    }


def _changes(harvest: Harvest, finding: Finding, shape: Shape) -> Iterator[Json]:
    record = finding.record
    title = record["fields"].get(shape.title or "")
    if not shape.terms and record["attributes"]:
        title = record["attributes"][0]["value"]

    def change(kind: str, cause: str, before: Json | None, after: Json | None) -> Json:
        return {
            "record": record["_id"],
            "change": kind,
            "cause": cause,
            "site": harvest.job.site,
            "schema": record["schema"],
            "harvest": harvest.id,
            "url": record["url"],
            "title": None if title is None else str(title),
            "before": before and typed(before, shape),
            "after": after and typed(after, shape),
        }

    if finding.correction:
        yield change("changed", "reading", *finding.correction)
    if finding.change:
        after = values_of(record) if finding.change in ("new", "back") else finding.after
        yield change(finding.change, finding.cause, finding.before, after)
