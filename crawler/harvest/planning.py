"""Works out all that publishing a harvest would do, without touching the published records."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import datetime

import msgspec

from crawler.batching import batches
from crawler.harvest.ages import date_ages
from crawler.harvest.causes import Baselines
from crawler.harvest.coverage import Coverage
from crawler.harvest.fates import Fates
from crawler.harvest.lineage import Lineage
from crawler.harvest.matching import Matching
from crawler.harvest.proof import Judge
from crawler.store import Store
from crawler.store.findings import Finding
from crawler.store.models import CHANGE_KINDS, Harvest, Json
from extraction.doubts import Doubt
from extraction.identity import Shape, marks_of

SURROGATE = re.compile(r"[\ud800-\udfff]")
FINDING = msgspec.json.Decoder(Finding)
FOR_MATCHING = ("url", "block", "shown_on", "fields", "attributes", "harvest", "status")
COUNTS = ("records", "priced", "stale", "kept", *CHANGE_KINDS, "reread")
TABLES = """
CREATE TABLE found (position INTEGER PRIMARY KEY, record);
CREATE TABLE entries (listing, thing, page, PRIMARY KEY (listing, thing, page)) WITHOUT ROWID;
CREATE TABLE planned (position INTEGER PRIMARY KEY, finding);
"""
# When a listing's order shifts between its pages, one entry comes twice and another not at all.
SHIFTED = "SELECT DISTINCT listing FROM entries GROUP BY listing, thing HAVING count(*) > 1"


class Plan:
    """Give it the found records with `take`, then `make` it while holding the site's lock."""

    def __init__(self, store: Store, harvest: Harvest, scratch: sqlite3.Connection) -> None:
        self._store = store
        self._harvest = harvest
        self._site = harvest.job.site
        self._shapes = harvest.shapes_by_name()
        self._scratch = scratch
        scratch.executescript(TABLES)
        self._coverage = Coverage(store, harvest, scratch)
        self._lineage = Lineage(store, harvest)
        self._judge = Judge(self._coverage, self._lineage)
        self._matching = Matching(self._site, scratch)
        self._baselines = Baselines(self._site, self._shapes, scratch)
        self._fates = Fates(harvest, self._coverage, self._lineage, self._baselines, store.changes)
        # By each name that their records may be stored under.
        self._stored_shapes = {
            name: shape for shape in harvest.shapes for name in self._lineage.names_of(shape)
        }
        self.counts = dict.fromkeys(COUNTS, 0)

    @property
    def unread(self) -> int:
        """How many records their pages did not give, though no listing lacks them."""
        return self._fates.unread

    def take(self, records: Iterable[Json], dropped: Collection[str] = ()) -> None:
        """Each record comes with the `pages` that it rests on, and those that are `unread`."""
        execute, orders, denied = self._scratch.execute, self._fates.orders, 0
        for position, record in enumerate(map(_storable, records)):
            shape = self._shapes[record["schema"]]
            date_ages(record, shape, self._fetched)
            marks = marks_of(record, shape, self._coverage.is_own_page(record["url"]))
            self._matching.add_found(position, shape.name, marks)
            execute("INSERT INTO found VALUES (?, ?)", [position, msgspec.json.encode(record)])
            thing = msgspec.json.encode([marks.name, marks.codes, marks.traits, marks.figures])
            for one in self._coverage.sightings(record["url"], record["pages"], []):
                row = [one.listing or one.page, thing, one.page]
                execute("INSERT OR IGNORE INTO entries VALUES (?, ?, ?)", row)
            denied += self._lineage.denies(record["url"])
        orders.dropped = dropped
        orders.wants_listings_alone = 2 * denied > self._matching.found_count
        self._coverage.suspect.update(head for (head,) in execute(SHIFTED))
        if self._lineage.is_correction and (source := self._harvest.job.rereads):
            self._baselines.take(source, (record for _, record in self._found()))

    def read_otherwise(self) -> list[Harvest]:
        """The harvests that gave records in this one's sight, and read their pages another way."""
        others = {
            one.id: one
            for one in self._lineage.published
            if one.reading != self._harvest.reading and not one.pruned
        }
        others.pop(self._harvest.job.rereads or "", None)
        needed: dict[str, Harvest] = {}
        for old, _ in self._stored() if others else ():
            if old["harvest"] not in others or old["status"] != "active":
                continue
            if self._judge.is_in_sight(old) or self._coverage.is_own_page(old["url"]):
                needed[old["harvest"]] = others.pop(old["harvest"])
        return list(needed.values())

    def take_rereading(self, earlier: Harvest, records: Iterable[Json]) -> None:
        """What one of those gives when it is read as this one is."""

        def dated(record: Json) -> Json:
            date_ages(record, self._shapes[record["schema"]], lambda _: earlier.seen_at)
            return record

        self._baselines.take(earlier.id, map(dated, map(_storable, records)))
        if earlier.id in self._lineage.by_other_builds:
            self._baselines.note_visited(self._store.pages.scan(earlier, heavy=["reasons"]))

    def make(self, vouched: Collection[str] = ()) -> None:
        """`vouched` are the ids of records that the user agrees are gone."""
        self._fates.orders.vouched = vouched
        for key in self._baselines.harvests:
            self._baselines.pair(key, (one for one in self._stored() if one[0]["harvest"] == key))
        doubles = self._fates.orders.doubles = self._match()
        for batch in batches(self._found_with_ids()):
            stored = self._store.records.rows(record["_id"] for record in batch)
            for new in batch:
                if not self._matching.is_impostor(new["_id"]):
                    shape = self._shapes[new["schema"]]
                    self._add(self._fates.of_found(stored.get(new["_id"]), new, shape))
        for keys in batches([*self._matching.unpaired(), *doubles]):
            for old in self._store.records.rows(keys).values():
                if old["status"] == "active":
                    self._add(self._fates.of_missing(old, self._stored_shapes[old["schema"]]))
        self.counts["kept"] = self._fates.kept

    def drift(self, tolerance: float, moved_from: str | None) -> list[str]:
        drifts = self._fates.drift.values()
        return [sign for drift in drifts for sign in drift.signs(tolerance, moved_from)]

    def doubts(self) -> list[Doubt]:
        return self._fates.doubts()

    def findings(self) -> Iterator[Finding]:
        for (finding,) in self._scratch.execute("SELECT finding FROM planned ORDER BY position"):
            yield FINDING.decode(finding)

    def held_findings(self) -> Iterator[Finding]:
        """All that was taken, to be planned again when it is accepted; and what would go."""
        for record in self._found_with_ids():
            yield Finding(record=record, shown_on=[])
        yield from (finding for finding in self.findings() if finding.change == "gone")
        for key, record in self._baselines.all():
            if key != self._harvest.job.rereads:
                yield Finding(record=record, shown_on=[], found=False, reread_from=key)

    def _found(self) -> Iterator[tuple[int, Json]]:
        for position, record in self._scratch.execute("SELECT * FROM found ORDER BY position"):
            yield position, msgspec.json.decode(record)

    def _found_with_ids(self) -> Iterator[Json]:
        for key, (_, record) in zip(self._matching.ids(), self._found(), strict=True):
            yield record | {"_id": key, "site": self._site}

    def _stored(self) -> Iterator[tuple[Json, Shape]]:
        for name, shape in self._stored_shapes.items():
            for old in self._store.records.scan(self._site, name, FOR_MATCHING):
                yield old | {"schema": name}, shape

    def _match(self) -> set[str]:
        """Give each found record its id. Returns those of things stored under two schema names."""
        doubles = set()
        names: dict[tuple[str, str, str], str] = {}
        has_aliases = len(self._stored_shapes) > len(self._shapes)
        former = self._former_values()
        for old, shape in self._stored():
            if values := former.get(old["_id"]):
                old |= {"url": values.get("url", old["url"]), "fields": old["fields"] | values}
            marks = marks_of(self._baselines.of(old) or old, shape)
            thing = (shape.name, marks.page, "" if marks.own_page else marks.name)
            if has_aliases and names.setdefault(thing, old["schema"]) != old["schema"]:
                doubles.add(old["_id"])
                continue
            now_at = self._coverage.seen(old["url"])
            if marks.own_page and now_at and not now_at.listing:
                # Its address may redirect to a new one; but a listed one may just be sent astray.
                is_astray = "subject" not in now_at.marks and self._coverage.is_listed(old["url"])
                marks = marks if is_astray else replace(marks, page=now_at.page)
            pages = [old["url"], *(one["page"] for one in old["shown_on"])]
            asked = any(self._coverage.state_of(page) in ("read", "dead") for page in pages)
            missed = asked or not self._judge.unseen(old)
            self._matching.add_stored(old["_id"], shape.name, marks, missed)
        self._matching.settle(self._coverage.carried)
        return doubles

    def _former_values(self) -> dict[str, Json]:
        """By id, the names, codes and addresses that have changed since our pages were fetched.

        Those pages show a thing as it then was, and it must not pass for another.
        """
        terms = {term for one in self._shapes.values() for term in ("url", one.title, *one.codes)}
        former: dict[str, Json] = {}
        for later in self._lineage.published:
            if later.seq < self._coverage.began:
                break
            for change in self._store.changes.find(
                harvest=later.id, cause="site", kinds=["changed"]
            ):
                for term in terms & change["before"].keys():
                    former.setdefault(change["_id"], {})[term] = change["before"][term]
        return former

    def _add(self, finding: Finding | None) -> None:
        if finding is None:
            return
        self._scratch.execute(
            "INSERT INTO planned VALUES (NULL, ?)", [msgspec.json.encode(finding)]
        )
        if kind := finding.change or (finding.correction and "changed"):
            self.counts[kind] += 1
            self.counts["reread"] += finding.cause == "reading" or not finding.change
        if finding.found or finding.kept:
            self.counts["records"] += 1
            self.counts["priced"] += "price" in finding.record["fields"]
            self.counts["stale"] += bool(finding.record["stale"])

    def _fetched(self, url: str | None) -> datetime:
        seen = self._coverage.seen(url)
        return (seen and seen.fetched) or self._harvest.seen_at


def _storable(record: Json) -> Json:
    try:
        msgspec.json.encode(record)
    except UnicodeEncodeError:
        # A page's own JSON can spell half a character, which no database takes.
        return dict(json.loads(SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False))))
    return record
