"""Works out all that publishing a harvest would do, without touching the published records.

Later news wins: a stored record has the `seq` of the page that it was last read from, or that
proved it gone, and no page that was fetched before that one changes it.
"""

import json
import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from typing import Any

import msgspec

from crawler.batching import batches
from crawler.harvest import merging
from crawler.harvest.ages import date_ages, keep_dates
from crawler.harvest.causes import Baselines, Step, split
from crawler.harvest.coverage import Coverage, Sighting
from crawler.harvest.differences import differences
from crawler.harvest.drift import Drift
from crawler.harvest.lineage import Lineage
from crawler.harvest.matching import Matching
from crawler.harvest.proof import Judge, Verdict, own_page, rests_on, sightings_of
from crawler.store import Store
from crawler.store.findings import Finding
from crawler.store.models import CHANGE_KINDS, Cause, Harvest, Json
from crawler.store.records import WRITTEN
from crawler.store.values import values_of
from extraction.identity import Shape, address, marks_of, thing_key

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
        self._stored_shapes = {
            name: shape for shape in self._shapes.values() for name in self._lineage.names_of(shape)
        }
        self._judge = Judge(self._coverage, self._lineage)
        self._matching = Matching(self._site, scratch)
        self._baselines = Baselines(self._site, self._shapes, scratch)
        self._drift = {
            name: Drift(shape, may_empty=bool(harvest.job.listed))
            for name, shape in self._shapes.items()
        }
        published = self._lineage.published
        # It reads a published harvest's pages anew, and so has no news of the site.
        self._is_correction = any(one.id == harvest.job.rereads for one in published)
        version = harvest.job.arguments.get("version")
        self._upgraded = {
            one.id for one in published if one.job.arguments.get("version") != version
        }
        # The addresses at which things stand that were never seen before.
        self._newly_taken: set[str] = set()
        self._denied_count = 0
        self._vouched: Collection[str] = ()
        self._dropped: Collection[str] = ()
        self.counts = dict.fromkeys(COUNTS, 0)
        # Records whose pages did not give them, though no listing lacks them.
        self.unread = 0

    def take(self, records: Iterable[Json], dropped: Collection[str] = ()) -> None:
        """Each record comes with the `pages` that it rests on, and those that are `unread`."""
        execute, self._dropped = self._scratch.execute, dropped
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
            self._denied_count += self._lineage.denies(record["url"])
        self._coverage.suspect.update(head for (head,) in execute(SHIFTED))
        if self._is_correction and (source := self._harvest.job.rereads):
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

    def make(self, vouched: Collection[str] = ()) -> None:
        """`vouched` are the ids of records that the user agrees are gone."""
        self._vouched = vouched
        for key in self._baselines.harvests:
            self._baselines.pair(key, (one for one in self._stored() if one[0]["harvest"] == key))
        doubles = self._match()
        for batch in batches(self._found_with_ids()):
            stored = self._store.records.rows(record["_id"] for record in batch)
            for new in batch:
                self._plan_found(stored.get(new["_id"]), new)
        for keys in batches([*self._matching.unpaired(), *doubles]):
            for old in self._store.records.rows(keys).values():
                if old["status"] == "active":
                    self._plan_missing(old, is_double=old["_id"] in doubles)

    def drift(self, tolerance: float, moved_from: str | None) -> list[str]:
        drifts = self._drift.values()
        return [sign for drift in drifts for sign in drift.signs(tolerance, moved_from)]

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
        for old, shape in self._stored():
            marks = marks_of(self._baselines.of(old) or old, shape)
            thing = (shape.name, marks.page, "" if marks.own_page else marks.name)
            if has_aliases and names.setdefault(thing, old["schema"]) != old["schema"]:
                doubles.add(old["_id"])
                continue
            now_at = self._coverage.seen(old["url"])
            if marks.own_page and now_at and not now_at.listing:
                # Its address may redirect to a new one.
                marks = replace(marks, page=now_at.page)
            pages = [old["url"], *(one["page"] for one in old["shown_on"])]
            asked = any(self._coverage.state_of(page) in ("read", "dead") for page in pages)
            missed = asked or not self._judge.unseen(old)
            self._matching.add_stored(old["_id"], shape.name, marks, missed)
        self._matching.settle()
        return doubles

    def _plan_found(self, old: Json | None, new: Json) -> None:
        shape, seq = self._shapes[new["schema"]], self._seq_of(new)
        marks = marks_of(new, shape)
        categories = list(new["fields"].get("categories", ()))
        sightings = self._coverage.sightings(new["url"], new["pages"], categories)
        is_listed = any(one.listing for one in sightings)
        # An address that nothing lists, and whose page says that the thing is no longer sold.
        is_withdrawn = not is_listed and new["fields"].get("availability") == "Discontinued"
        cause: Cause = "reading" if self._baselines.was_overlooked(marks) else "site"
        new["stale"] = {}
        merging.mark_old_pages(new, self._coverage)
        if old is None:
            if not self._matching.is_impostor(new["_id"]):
                self._newly_taken.add(marks.page)
                self._drift[shape.name].note_new()
                self._add(_finding(new, sightings, seq, change="new", cause=cause))
        elif self._has_later_news(old, seq):
            self._keep(old, sightings_of(old), is_stale=False)
        elif old["status"] != "active":
            own = self._coverage.seen(new["url"])
            is_dead = own is not None and "withdrawn" in own.marks
            if not (is_withdrawn or is_dead or self._is_denied(old)):
                self._plan_back(old, new, sightings, seq)
        elif self._is_denied(old):
            self._remove(old, Verdict(True, [], "reading", seq))
        elif is_withdrawn and not self._judge.unseen(old) and old["shown_on"][0]["listing"]:
            self._remove(old, Verdict(True, [], seq=seq))
        else:
            self._plan_again(old, new, sightings, seq)

    def _plan_back(self, old: Json, new: Json, sightings: list[Sighting], seq: int) -> None:
        shape = self._shapes[new["schema"]]
        last = self._store.changes.last_of(old["_id"])
        is_corrected = self._is_correction or (last is not None and last["cause"] == "reading")
        merging.keep_unread(old, new, shape, self._coverage, [])
        self._drift[shape.name].note_new()
        finding = _finding(new, sightings, seq, change="back", before=values_of(old))
        self._add(replace(finding, cause="reading" if is_corrected else "site"))

    def _plan_again(self, old: Json, new: Json, sightings: list[Sighting], seq: int) -> None:
        shape, baseline = self._shapes[new["schema"]], self._baselines.of(old)
        keep_dates(new, [old, baseline])
        as_read = deepcopy(new) if baseline else new
        sightings = self._merge(old, new, baseline, sightings)
        if baseline:
            keep_dates(baseline, [new, old])
            reading, site = split(old, new, as_read, baseline, shape)
        else:
            reading, site = Step({}, {}), Step(*differences(old, new, shape))
        self._drift[shape.name].note_found(reading.applied_to(old["fields"]), new)
        finding = _finding(new, sightings, seq)
        if reading:
            finding.correction = (reading.before, reading.after)
        if site:
            finding.change, finding.before, finding.after = "changed", site.before, site.after
        finding.as_stored = old["shown_on"] == finding.shown_on and _bare(old) == finding.record
        pages = filter(None, map(self._coverage.seen, new["pages"]))
        if new["stale"] and all("old" in page.marks for page in pages):
            finding.found, finding.kept = False, True
        self._add(finding)

    def _merge(
        self, old: Json, new: Json, baseline: Json | None, sightings: list[Sighting]
    ) -> list[Sighting]:
        """Keep in `new` what this harvest could not see. Returns where the record is shown."""
        coverage, listed = self._coverage, [one for one in sightings if one.listing]
        here = {one.page for one in listed}
        unseen = [one for one in self._judge.unseen(old) if one.listing and one.page not in here]
        if not listed and all(map(self._lineage.is_ours, unseen)):
            # Only its own page speaks for it, and that cannot say where it belongs.
            unseen = [replace(one, misses=0) for one in sightings_of(old) if one.listing]
            if unseen:
                new["fields"].pop("categories", None)
        is_as_before = baseline is not None and not rests_on(baseline, baseline["url"])
        is_silent = merging.fell_silent(old, new, coverage) and not is_as_before
        is_lost = own_page(old) is not None and coverage.state_of(new["url"]) in ("unread", "dead")
        if is_silent or is_lost:
            new["unread"] = [*new["unread"], new["url"]]
        self.unread += is_silent
        merging.keep_unread(old, new, self._shapes[new["schema"]], coverage, unseen)
        merging.keep_place(old, new, unseen)
        merging.keep_url(old, new, unseen, coverage, self._lineage)
        return [*listed, *unseen] or sightings

    def _plan_missing(self, old: Json, *, is_double: bool) -> None:
        if not self._judge.is_in_sight(old) and self._coverage.seen(old["url"]) is None:
            return
        is_read = self._is_correction or self._coverage.state_of(old["url"]) == "read"
        is_dropped = thing_key(old, self._shape_of(old)) in self._dropped
        if is_double or is_dropped or (is_read and self._baselines.was_misread(old)):
            self._remove(old, Verdict(True, [], "reading", old["seq"]))
        elif self._is_correction:
            self._keep(old, sightings_of(old), is_stale=False)
        elif self._was_given_whole(old):
            cause: Cause = "reading" if self._harvest.job.scope == "list" else "site"
            self._remove(old, Verdict(True, [], cause, self._harvest.seq))
        else:
            self._plan_verdict(old)

    def _plan_verdict(self, old: Json) -> None:
        verdict = self._judge.verdict(old, is_replaced=address(old["url"]) in self._newly_taken)
        last_fetch = max(self._coverage.fetches, default=0)
        if verdict.gone:
            self._remove(old, verdict)
        elif old["_id"] in self._vouched and old["seq"] < self._coverage.began:
            self._remove(old, Verdict(True, [], seq=last_fetch))
        else:
            # Otherwise another harvest has found it since this one began.
            is_stale = not self._has_later_news(old, self._coverage.began)
            is_first_miss = verdict.is_absent and is_stale and not _is_all_stale(old)
            self._keep(old, verdict.sightings, is_stale=is_stale, is_a_fall=is_first_miss)
            is_ours = any(map(self._lineage.is_ours, verdict.sightings))
            self.unread += is_ours and is_stale and not verdict.is_absent

    def _was_given_whole(self, old: Json) -> bool:
        """Whether the user's own file, of records or of pages to read, has dropped the record."""
        harvest = self._harvest
        is_unasked = self._coverage.seen(old["url"]) is None and not harvest.budget_spent
        is_ours = all(map(self._lineage.is_ours, sightings_of(old)))
        return harvest.job.scope in ("import", "list") and is_unasked and is_ours

    def _is_denied(self, old: Json) -> bool:
        """A user who denies nearly all products' pages wants what the listings say of them."""
        if not self._denied_count or 2 * self._denied_count > self._matching.found_count:
            return False
        return rests_on(old, old["url"]) and self._judge.is_denied(old)

    def _has_later_news(self, old: Json, seq: int) -> bool:
        return old["seq"] > seq and old["seq"] not in self._coverage.fetches

    def _keep(
        self, old: Json, sightings: list[Sighting], *, is_stale: bool, is_a_fall: bool = False
    ) -> None:
        if old["status"] != "active":
            return
        is_ours = any(map(self._lineage.is_ours, sightings))
        is_listed = is_ours or self._coverage.is_linked(old["url"])
        record = old | {"stale": merging.all_stale(old)} if is_stale and is_ours else old
        finding = _finding(record, sightings, old["seq"], found=False, kept=is_listed)
        finding.as_stored = old["shown_on"] == finding.shown_on and _bare(old) == finding.record
        if is_a_fall:
            self._drift_of(old).note_gone(corrected=False)
        elif is_listed:
            self._drift_of(old).note_kept()
        self.counts["kept"] += is_stale and is_ours
        if is_listed or not finding.as_stored:
            self._add(finding)

    def _remove(self, old: Json, verdict: Verdict) -> None:
        by_upgrade = old["harvest"] in self._upgraded and not self._judge.is_denied(old)
        self._drift_of(old).note_gone(corrected=verdict.cause == "reading" and not by_upgrade)
        finding = _finding(old, sightings_of(old), verdict.seq, found=False, cause=verdict.cause)
        self._add(replace(finding, change="gone", before=values_of(old)))

    def _shape_of(self, old: Json) -> Shape:
        return self._stored_shapes[old["schema"]]

    def _drift_of(self, old: Json) -> Drift:
        return self._drift[self._shape_of(old).name]

    def _add(self, finding: Finding) -> None:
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

    def _seq_of(self, record: Json) -> int:
        """When the page was fetched that gives the record's price, or else its own page."""
        price = next(iter(self._shapes[record["schema"]].prices), "")
        pages = [record["evidence"].get(price, {}).get("page"), record["url"], *record["pages"]]
        for seen in map(self._coverage.seen, filter(None, pages)):
            if seen and seen.state == "read":
                return seen.seq
        return max(self._coverage.fetches, default=self._harvest.seq)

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


def _is_all_stale(old: Json) -> bool:
    return bool(old["stale"]) and old["stale"].keys() >= old["fields"].keys()


def _bare(record: Json) -> Json:
    return {name: record.get(name) for name in WRITTEN} | {"stale": record["stale"] or None}


def _finding(record: Json, sightings: list[Sighting], seq: int, **more: Any) -> Finding:
    return Finding(record=_bare(record), shown_on=msgspec.to_builtins(sightings), seq=seq, **more)
