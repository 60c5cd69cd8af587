"""Works out all that publishing a harvest would do, without touching the published records."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from crawler.harvest.coverage import Coverage, Source
from crawler.harvest.differences import differences, values_of
from crawler.harvest.drift import Drift
from crawler.harvest.matching import Matching
from crawler.harvest.merging import keep_place, keep_unread, keep_url
from crawler.store import Store
from crawler.store.backends.base import batches
from crawler.store.findings import Finding
from crawler.store.models import Harvest, Json
from crawler.store.records import SHAPE
from extraction.identity import Shape, marks_of

SURROGATE = re.compile(r"[\ud800-\udfff]")
TABLES = """
CREATE TABLE found (position INTEGER PRIMARY KEY, record);
CREATE TABLE planned (position INTEGER PRIMARY KEY, finding);
"""


class Plan:
    """Give it the found records with `take`, then `make` it while holding the site's lock."""

    def __init__(self, store: Store, harvest: Harvest, scratch: sqlite3.Connection) -> None:
        self._store = store
        self._site = harvest.job.site
        self._shapes = harvest.shapes_by_name()
        self._scratch = scratch
        scratch.executescript(TABLES)
        self._coverage = Coverage(store, harvest, scratch)
        self._matching = Matching(self._site, scratch)
        self._drift = {name: Drift(shape) for name, shape in self._shapes.items()}
        self.counts = Counter({"records": 0, "new": 0, "changed": 0, "gone": 0, "back": 0})

    def take(self, records: Iterable[Json]) -> None:
        """Each record comes with the `pages` that it rests on, and those that are `unread`."""
        for position, record in enumerate(records):
            try:
                encoded = msgspec.json.encode(record)
            except UnicodeEncodeError:
                # A page's own JSON can spell half a character, which no database takes.
                encoded = SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)).encode()
                record = json.loads(encoded)
            shape = self._shapes[record["schema"]]
            marks = marks_of(record, shape, self._coverage.is_own_page(record["url"]))
            self._matching.add_found(position, shape.name, marks)
            self._scratch.execute("INSERT INTO found VALUES (?, ?)", [position, encoded])
            self.counts["records"] += 1

    def make(self) -> None:
        for shape in self._shapes.values():
            for old in self._store.records.for_matching(self._site, shape):
                looked_for = any(
                    self._coverage.state_of(s["page"]) == "read" for s in old["shown_on"]
                )
                missed = looked_for or not self._unseen(old, still_sought=True)
                self._matching.add_stored(old["_id"], shape.name, marks_of(old, shape), missed)
        self._matching.settle()
        for findings in (self._of_found(), self._of_missing()):
            for finding in findings:
                if finding.change:
                    self.counts[finding.change] += 1
                row = [msgspec.json.encode(finding)]
                self._scratch.execute("INSERT INTO planned (finding) VALUES (?)", row)

    def drift(self, tolerance: float) -> list[str]:
        return [sign for drift in self._drift.values() for sign in drift.signs(tolerance)]

    def findings(self) -> Iterator[Finding]:
        for (finding,) in self._scratch.execute("SELECT finding FROM planned ORDER BY position"):
            yield msgspec.json.decode(finding, type=Finding)

    def _of_found(self) -> Iterator[Finding]:
        found = self._scratch.execute("SELECT record FROM found ORDER BY position")
        for batch in batches(zip(self._matching.ids(), found, strict=True)):
            stored = self._store.records.rows(key for key, _ in batch)
            for key, (encoded,) in batch:
                new = msgspec.json.decode(encoded) | {"_id": key, "site": self._site}
                yield self._found(stored.get(key), new, self._shapes[new["schema"]])

    def _found(self, old: Json | None, new: Json, shape: Shape) -> Finding:
        active = old is not None and old["status"] == "active"
        unseen = self._unseen(old) if old else []
        categories = list(new["fields"].get("categories", ()))
        sources = self._coverage.sources(new["url"], new["pages"], categories)
        listed_elsewhere = [source for source in unseen if source.listing]
        if old:
            keep_unread(old, new, shape, self._coverage, bool(listed_elsewhere))
            keep_place(old, new, listed_elsewhere)
            keep_url(old, new, listed_elsewhere, self._coverage)
        shown_on = msgspec.to_builtins(_merged(sources, unseen))
        self._drift[shape.name].note(old["fields"] if old and active else None, new["fields"])
        finding = Finding(record={name: new[name] for name in SHAPE}, shown_on=shown_on)
        if old is None:
            finding.change = "new"
        elif not active:
            finding.change, finding.before = "back", values_of(old)
        else:
            before, after = differences(old, new, shape)
            if before or after:
                finding.change, finding.before, finding.after = "changed", before, after
            same = old["shown_on"] == shown_on and all(old[name] == new[name] for name in SHAPE)
            finding.as_stored = same
        return finding

    def _of_missing(self) -> Iterator[Finding]:
        for keys in batches(self._matching.unpaired()):
            stored = self._store.records.rows(keys)
            for old in (stored[key] for key in keys if stored[key]["status"] == "active"):
                unseen = self._unseen(old, still_sought=True)
                if not unseen or any(map(self._coverage.is_ours, unseen)):
                    self._drift[old["schema"]].note(
                        old["fields"], old["fields"] if unseen else None
                    )
                if not unseen or len(unseen) < len(old["shown_on"]):
                    yield Finding(
                        record={name: old[name] for name in SHAPE},
                        shown_on=msgspec.to_builtins(unseen),
                        found=False,
                        change=None if unseen else "gone",
                        before=None if unseen else values_of(old),
                    )

    def _unseen(self, old: Json, still_sought: bool = False) -> list[Source]:
        """Where the stored record may still be shown, for all that this harvest can tell."""
        sources = msgspec.convert(old["shown_on"], list[Source])
        if still_sought and self._coverage.state_of(old["url"]) == "unread":
            return sources
        return [source for source in sources if not self._coverage.vouches_for(source)]


def _merged(seen: list[Source], unseen: list[Source]) -> list[Source]:
    """A record's own page stands for it only while no listing does."""
    pages = {source.page for source in seen}
    sources = [*seen, *(source for source in unseen if source.page not in pages)]
    return [source for source in sources if source.listing] or seen
