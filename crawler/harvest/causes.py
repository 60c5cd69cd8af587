"""An upgrade is not news: tells what the site changed from what is only read differently.

Where a stored record was read by another release, schema, lesson or argument, the pages that gave
it are read anew. That gives its baseline: what it would have been, had it been read as we read
now. The site changed what differs from the baseline, and the reading changed the rest.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

import msgspec

from crawler.harvest.differences import differences
from crawler.harvest.edits import URL
from crawler.harvest.matching import SAME_PAGE_RULES, Matching
from crawler.harvest.proof import own_page, rests_on
from crawler.store import Store
from crawler.store.models import Harvest, Json, StoredPage, digest
from crawler.store.scratch import scratch_database
from crawler.store.values import ATTRIBUTES, values_of
from extraction.identity import Marks, Shape, address, marks_of

# These say which pages are fetched, and not how one is read.
NOT_OF_READING = ("max_pages", "pages_from", "refresh")
# Any of a record's pages may add to these.
OF_ALL_PAGES = {ATTRIBUTES, "category", "categories"}
# Besides the prices, a listing's word on these can be compared with that of the record's own page.
SAID_BY_LISTINGS = ("availability", "categories", "url")
TABLES = """
CREATE TABLE rereadings (position INTEGER PRIMARY KEY, harvest, record, page, name, id);
CREATE INDEX rereadings_by_id ON rereadings (id);
CREATE INDEX rereadings_by_page ON rereadings (page, name);
CREATE TABLE visited (page PRIMARY KEY, was_asked) WITHOUT ROWID;
"""


def reading_of(store: Store, harvest: Harvest) -> str:
    """A name for all that decides what the harvest makes of a page."""
    given = harvest.job.arguments
    arguments = {name: value for name, value in given.items() if name not in NOT_OF_READING}
    return digest(arguments, list(store.lessons.of_site(harvest.job.site).values()))


@dataclass(frozen=True, slots=True)
class Step:
    """The values that differ, before and after. One that came or went is on one side only."""

    before: Json
    after: Json

    def __bool__(self) -> bool:
        return bool(self.before or self.after)

    def applied_to(self, values: Json) -> Json:
        return {name: one for name, one in values.items() if name not in self.before} | self.after


def split(
    old: Json, new: Json, baseline: Json, by_site: Collection[str], shape: Shape
) -> tuple[Step, Step]:
    """What the reading changed in a record, and then what the site did to the values `by_site`."""
    before, after = differences(old, new, shape)
    # A value that the earlier harvest had not read says nothing of how it would have read it.
    misread = set().union(*differences(old, baseline, shape)) - set(old["stale"] or ())
    reading, site, between = Step({}, {}), Step({}, {}), values_of(baseline)
    for name in before | after:
        if name not in by_site:
            _note(reading, name, before, after)
        elif name in misread and name in between:
            _note(reading, name, before, between)
            _note(site, name, between, after)
        else:
            _note(site, name, before, after)
    return reading, site


def read_for_the_first_time(old: Json, baseline: Json, new: Json, shape: Shape) -> set[str]:
    """The values that may differ only because a page of the record had never been read."""
    is_known = any(rests_on(one, one["url"]) for one in (old, baseline))
    if own_page(old) and rests_on(new, new["url"]) and not is_known:
        listed = set(old["fields"]) & {*shape.prices, *SAID_BY_LISTINGS}
        return {*values_of(old), *values_of(new)} - listed
    if not new["sub_pages"] or address(old["url"]) != address(new["url"]):
        return set()
    terms = set()
    for term, proof in new["evidence"].items():
        page = proof.get("page")
        if address(page) in new["sub_pages"] and not (
            rests_on(old, page) or rests_on(baseline, page)
        ):
            terms.add(term)
    known = {*(old["sub_pages"] or ()), *map(address, baseline.get("pages", ()))}
    return terms | {ATTRIBUTES} if terms or not known.issuperset(new["sub_pages"]) else set()


def _note(step: Step, name: str, before: Json, after: Json) -> None:
    if before.get(name) != after.get(name):
        for side, values in ((step.before, before), (step.after, after)):
            if name in values:
                side[name] = values[name]


class Baselines:
    """The records that earlier harvests' pages give now, paired with those that they gave then."""

    def __init__(self, site: str, shapes: dict[str, Shape], scratch: sqlite3.Connection) -> None:
        self._site = site
        self._shapes = shapes
        self._scratch = scratch
        self.harvests: set[str] = set()
        self._knows_visits = False
        scratch.executescript(TABLES)

    def take(self, harvest: str, records: Iterable[Json]) -> None:
        self.harvests.add(harvest)
        for record in records:
            marks = marks_of(record, self._shapes[record["schema"]])
            row = [harvest, msgspec.json.encode(record), marks.page, marks.name]
            self._scratch.execute("INSERT INTO rereadings VALUES (NULL, ?, ?, ?, ?, NULL)", row)

    def note_visited(self, pages: Iterable[StoredPage]) -> None:
        """The pages that another build came to, and their links. We may follow more of those."""
        self._knows_visits = True
        for page in pages:
            links = ((address(link[0]),) for link in page.reasons.get("links", ()))
            self._scratch.executemany("INSERT OR IGNORE INTO visited VALUES (?, 0)", links)
            self._scratch.execute("REPLACE INTO visited VALUES (?, 1)", [address(page.url)])

    def all(self) -> Iterator[tuple[str, Json]]:
        for harvest, record in self._scratch.execute("SELECT harvest, record FROM rereadings"):
            yield harvest, msgspec.json.decode(record)

    def pair(self, harvest: str, stored: Iterable[tuple[Json, Shape]]) -> None:
        """`stored` are the records that this harvest was the last to find."""
        with scratch_database() as scratch:
            matching = Matching(self._site, scratch)
            for old, shape in stored:
                matching.add_stored(old["_id"], shape.name, marks_of(old, shape), missed=True)
            query = "SELECT position, record FROM rereadings WHERE harvest = ?"
            for position, encoded in self._scratch.execute(query, [harvest]):
                record = msgspec.json.decode(encoded)
                shape = self._shapes[record["schema"]]
                matching.add_found(position, shape.name, marks_of(record, shape))
            matching.pair(SAME_PAGE_RULES)
            statement = "UPDATE rereadings SET id = ?2 WHERE position = ?1"
            self._scratch.executemany(statement, matching.pairs())

    def of(self, old: Json) -> Json | None:
        if old["harvest"] not in self.harvests:
            return None
        query = "SELECT record FROM rereadings WHERE id = ?"
        row = self._scratch.execute(query, [old["_id"]]).fetchone()
        return msgspec.json.decode(row[0]) if row else None

    def was_misread(self, old: Json) -> bool:
        """Whether the pages that gave the stored record no longer give it."""
        # One that a pipeline gave another address may just not be recognised.
        is_comparable = old["harvest"] in self.harvests and URL not in (old["edits"] or ())
        return is_comparable and self.of(old) is None

    def changed_by_site(self, baseline: Json, record: Json, shape: Shape) -> set[str]:
        """The values in which a record, as it was read, differs from its baseline."""
        names = set().union(*differences(baseline, record, shape))
        if address(baseline["url"]) != address(record["url"]):
            return names
        if any(map(self._is_newly_reached, record["pages"])):
            names -= OF_ALL_PAGES
        proofs = record["evidence"]
        return {one for one in names if not self._is_newly_reached(proofs.get(one, {}).get("page"))}

    def _is_newly_reached(self, url: str | None) -> bool:
        return bool(url) and self._knows_visits and not self._was_asked(url)

    def _was_asked(self, url: str | None) -> bool | None:
        """By the other build; None if it never saw a link to the page."""
        query = "SELECT was_asked FROM visited WHERE page = ?"
        row = self._scratch.execute(query, [address(url)]).fetchone()
        return row and bool(row[0])

    def was_overlooked(self, record: Json, marks: Marks, parent: str | None) -> bool:
        """Whether the site showed this thing before, though no record was made of it.

        `parent` is the page that leads to the record's own.
        """
        was_left = self._was_asked(record["url"]) is False or self._is_newly_reached(parent)
        if was_left or all(map(self._is_newly_reached, record["pages"])):
            return True
        query = "SELECT 1 FROM rereadings WHERE page = ? AND name = ? AND id IS NULL"
        return self._scratch.execute(query, [marks.page, marks.name]).fetchone() is not None
