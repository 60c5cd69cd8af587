"""Works out all that publishing a harvest would do, without touching the published records."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator

import msgspec

from crawler.batching import batches
from crawler.harvest.coverage import Coverage, Source
from crawler.harvest.differences import differences
from crawler.harvest.doubts import IsWithdrawn
from crawler.harvest.drift import Drift
from crawler.harvest.matching import Matching
from crawler.harvest.merging import keep_place, keep_unread, keep_url
from crawler.store import Store
from crawler.store.findings import Finding
from crawler.store.models import CHANGE_KINDS, Harvest, Json
from crawler.store.records import SHAPE
from crawler.store.values import values_of
from extraction.identity import Shape, marks_of

SURROGATE = re.compile(r"[\ud800-\udfff]")
FINDING = msgspec.json.Decoder(Finding)
TABLES = """
CREATE TABLE found (position INTEGER PRIMARY KEY, record);
CREATE TABLE planned (position INTEGER PRIMARY KEY, finding, change, doubted);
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
        self._found_count = self._kept_count = 0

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
            self._found_count += 1

    def make(self) -> None:
        for shape in self._shapes.values():
            for old in self._store.records.scan(
                self._site, shape.name, ["url", "shown_on", "fields", "attributes"]
            ):
                looked_for = any(
                    self._coverage.state_of(s["page"]) == "read" for s in old["shown_on"]
                )
                missed = looked_for or not self._unseen(old, still_sought=True)
                self._matching.add_stored(old["_id"], shape.name, marks_of(old, shape), missed)
        self._matching.settle()
        self._plan_found()
        self._plan_missing()

    def drift(self, tolerance: float, moved_from: str | None) -> list[str]:
        drifts = self._drift.values()
        return [sign for drift in drifts for sign in drift.signs(tolerance, moved_from)]

    def put_off_doubts(self, is_withdrawn: IsWithdrawn) -> None:
        """Leave as they are the records whose change may be an outage's doing."""
        execute = self._scratch.execute
        for (position,) in execute("SELECT position FROM planned WHERE doubted").fetchall():
            [(packed,)] = execute("SELECT finding FROM planned WHERE position = ?", [position])
            finding = FINDING.decode(packed)
            record = finding.record
            if not finding.found and "url" in record["fields"] and is_withdrawn(record["url"]):
                continue
            [old] = self._store.records.rows([record["_id"]]).values()
            row = [msgspec.json.encode(_unchanged(old, found=finding.found)), position]
            execute("UPDATE planned SET finding = ?, change = NULL WHERE position = ?", row)
            self._kept_count += 1

    def counts(self) -> dict[str, int]:
        changes = dict(self._scratch.execute("SELECT change, count(*) FROM planned GROUP BY 1"))
        return {
            "records": self._found_count,
            **{kind: changes.get(kind, 0) for kind in CHANGE_KINDS},
            "kept": self._kept_count,
        }

    def findings(self) -> Iterator[Finding]:
        for (finding,) in self._scratch.execute("SELECT finding FROM planned ORDER BY position"):
            yield FINDING.decode(finding)

    def _add(self, finding: Finding, *, doubted: bool) -> None:
        row = [msgspec.json.encode(finding), finding.change, doubted]
        self._scratch.execute("INSERT INTO planned VALUES (NULL, ?, ?, ?)", row)

    def _plan_found(self) -> None:
        doubts = self._coverage.doubts
        found = self._scratch.execute("SELECT record FROM found ORDER BY position")
        for batch in batches(zip(self._matching.ids(), found, strict=True)):
            stored = self._store.records.rows(key for key, _ in batch)
            for key, (encoded,) in batch:
                new = msgspec.json.decode(encoded) | {"_id": key, "site": self._site}
                finding = self._found(stored.get(key), new, self._shapes[new["schema"]])
                changed = finding.change == "changed"
                self._add(finding, doubted=changed and doubts.about_change(stored[key]))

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
        finding = Finding(record=_bare(new), shown_on=shown_on)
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

    def _plan_missing(self) -> None:
        for keys in batches(self._matching.unpaired()):
            stored = self._store.records.rows(keys)
            for key in keys:
                if stored[key]["status"] == "active":
                    self._missing(stored[key])

    def _missing(self, old: Json) -> None:
        coverage, drift = self._coverage, self._drift[old["schema"]]
        unseen = self._unseen(old, still_sought=True)
        finding = Finding(record=_bare(old), shown_on=msgspec.to_builtins(unseen), found=False)
        if not unseen:
            drift.note(old["fields"], None)
            finding.change, finding.before = "gone", values_of(old)
            self._add(finding, doubted=coverage.doubts.about_absence(old))
            return
        if any(map(coverage.is_ours, unseen)):
            drift.note(old["fields"], old["fields"])
            self._kept_count += 1
        if len(unseen) < len(old["shown_on"]):
            self._add(finding, doubted=False)

    def _unseen(self, old: Json, still_sought: bool = False) -> list[Source]:
        """Where the stored record may still be shown, for all that this harvest can tell."""
        sources = msgspec.convert(old["shown_on"], list[Source])
        if still_sought and self._coverage.state_of(old["url"]) == "unread":
            return sources
        return [source for source in sources if not self._coverage.vouches_for(source)]


def _bare(record: Json) -> Json:
    return {name: record[name] for name in SHAPE}


def _unchanged(old: Json, *, found: bool) -> Finding:
    if found:
        return Finding(record=_bare(old), shown_on=old["shown_on"], as_stored=True)
    shown_on = [source | {"misses": source.get("misses", 0) + 1} for source in old["shown_on"]]
    return Finding(record=_bare(old), shown_on=shown_on, found=False)


def _merged(seen: list[Source], unseen: list[Source]) -> list[Source]:
    """A record's own page stands for it only while no listing does."""
    pages = {source.page for source in seen}
    sources = [*seen, *(source for source in unseen if source.page not in pages)]
    return [source for source in sources if source.listing] or seen
