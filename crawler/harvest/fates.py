"""What becomes of each record: it is new, changed, kept, gone or back.

Later news wins: a stored record has the `seq` of the page that it was last read from, or that
proved it gone, and no page that was fetched before that one changes it.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from crawler.harvest.ages import keep_dates
from crawler.harvest.causes import Baselines, read_for_the_first_time, split
from crawler.harvest.coverage import Coverage, Sighting
from crawler.harvest.drift import Drift
from crawler.harvest.edits import keep_unread_edits, read_alike, take_edits, waiting_doubt
from crawler.harvest.lineage import Lineage
from crawler.harvest.merging import Merger, all_stale
from crawler.harvest.proof import Judge, Verdict, rests_on, sightings_of
from crawler.store.changes import Changes
from crawler.store.findings import Finding
from crawler.store.models import Cause, Harvest, Json
from crawler.store.records import WRITTEN
from crawler.store.values import values_of
from extraction.doubts import Doubt
from extraction.identity import Shape, address, marks_of, thing_key

WITHDRAWN = "Discontinued"


@dataclass(slots=True, kw_only=True)
class Orders:
    """What the user has said of single records."""

    # The `thing_key` of each that a pipeline dropped.
    dropped: Collection[str] = ()
    # The ids of those that were to go in a held harvest, which has now been accepted.
    vouched: Collection[str] = ()
    # The ids of those stored a second time, under a schema's former name.
    doubles: set[str] = field(default_factory=set)
    # Most products' pages are denied, so what the listings say of them is wanted.
    wants_listings_alone: bool = False


class Fates:
    """Ask it of all found records, and then of the missing ones. None means nothing to write."""

    def __init__(
        self,
        harvest: Harvest,
        coverage: Coverage,
        lineage: Lineage,
        baselines: Baselines,
        changes: Changes,
    ) -> None:
        self._harvest = harvest
        self._coverage = coverage
        self._lineage = lineage
        self._baselines = baselines
        self._changes = changes
        self._judge = Judge(coverage, lineage)
        self._merger = Merger(coverage, lineage)
        # The addresses at which things stand that were never seen before.
        self._newly_taken: set[str] = set()
        self.orders = Orders()
        may_empty = bool(harvest.job.listed)
        self.drift = {one.name: Drift(one, may_empty=may_empty) for one in harvest.shapes}
        # Records that stay for lack of proof; and those whose pages did not give them.
        self.kept = self.unread = 0
        # What the user's pipelines did to the records of the pages that are now read without them.
        self._pipelines = harvest.stats.get("pipelines") if harvest.is_rereading else None
        # Edited values that are out of date; and records that the pipelines may not let through.
        self._outdated = self._withheld = 0

    def doubts(self) -> list[Doubt]:
        doubts = [doubt for drift in self.drift.values() for doubt in drift.doubts()]
        withheld = max(self._withheld - self._pipelines["dropped"], 0) if self._pipelines else 0
        if self._outdated or withheld:
            doubts.append(waiting_doubt(self._outdated, withheld))
        return doubts

    def of_found(self, old: Json | None, new: Json, shape: Shape) -> Finding | None:
        categories = list(new["fields"].get("categories", ()))
        read = [page for page in new["pages"] if page not in new["unread"]]
        sightings = self._coverage.sightings(new["url"], read, categories)
        new["sub_pages"] = self._coverage.sub_pages(new["url"], read) or None
        new["stale"] = self._merger.stale_by_budget(new)
        finding = _finding(new, sightings, self._seq_of(new, shape))
        # Nothing lists it, and its page says that it is no longer sold.
        is_withdrawn = not sightings[0].listing and new["fields"].get("availability") == WITHDRAWN
        if self._pipelines and (old is None or old["status"] != "active"):
            self._withheld += 1
            return None
        if old is None:
            return self._new(new, finding, shape)
        if self._has_later_news(old, finding.seq):
            return self._kept(old, sightings_of(old), shape)
        if old["status"] != "active":
            own = self._coverage.seen(new["url"])
            is_dead = own is not None and "withdrawn" in own.marks
            stays_gone = is_withdrawn or is_dead or self._is_denied(old)
            return None if stays_gone else self._back(old, new, sightings, shape)
        # Only because it is stored was its page asked for, and we would not have stored it.
        is_stray = self._baselines.was_misread(old) and not self._coverage.is_linked(new["url"])
        if (is_stray and not sightings[0].listing) or self._is_denied(old):
            return self._gone(old, Verdict(True, [], "reading", finding.seq), shape)
        if is_withdrawn and old["shown_on"][0]["listing"] and not self._judge.unseen(old):
            return self._gone(old, Verdict(True, [], seq=finding.seq), shape)
        return self._again(old, new, sightings, shape)

    def of_missing(self, old: Json, shape: Shape) -> Finding | None:
        harvest, own = self._harvest, self._coverage.seen(old["url"])
        if own is None and not self._judge.is_in_sight(old):
            return None
        is_correction = self._lineage.is_correction
        is_read = is_correction or (own is not None and own.state == "read")
        is_unwanted = (
            old["_id"] in self.orders.doubles or thing_key(old, shape) in self.orders.dropped
        )
        if is_unwanted or (is_read and self._baselines.was_misread(old)):
            return self._gone(old, Verdict(True, [], "reading", old["seq"]), shape)
        if is_correction:
            return self._kept(old, sightings_of(old), shape)
        # The user's own file, of records or of pages to read, is whole by itself.
        is_given = harvest.job.scope in ("import", "list") and not harvest.budget_spent
        if is_given and own is None and all(map(self._lineage.is_ours, sightings_of(old))):
            cause: Cause = "reading" if harvest.job.scope == "list" else "site"
            return self._gone(old, Verdict(True, [], cause, harvest.seq), shape)
        return self._judged(old, shape)

    def _new(self, new: Json, finding: Finding, shape: Shape) -> Finding:
        marks = marks_of(new, shape)
        self._newly_taken.add(marks.page)
        self.drift[shape.name].note_new()
        own = self._coverage.seen(new["url"])
        was_there = self._baselines.was_overlooked(new, marks, own.parent if own else None)
        return replace(finding, change="new", cause="reading" if was_there else "site")

    def _back(self, old: Json, new: Json, sightings: list[Sighting], shape: Shape) -> Finding:
        last = self._changes.last_of(old["_id"])
        is_corrected = self._lineage.is_correction or (last and last["cause"] == "reading")
        self._merger.keep_unread(old, new, shape, [])
        self.drift[shape.name].note_new()
        finding = _finding(new, sightings, self._seq_of(new, shape), before=values_of(old))
        return replace(finding, change="back", cause="reading" if is_corrected else "site")

    def _again(self, old: Json, new: Json, sightings: list[Sighting], shape: Shape) -> Finding:
        seq, baseline = self._seq_of(new, shape), self._baselines.of(old)
        if self._harvest.is_rereading:
            self._leave_edited(old, new)
        keep_dates(new, [old, baseline])
        by_site = {*values_of(old), *values_of(new)}
        if baseline:
            take_edits(old, baseline)
            keep_dates(baseline, [new, old])
            by_site = self._baselines.changed_by_site(baseline, new, shape)
        by_site -= read_for_the_first_time(old, baseline or old, new, shape)
        by_site -= read_alike(baseline or old, new)
        is_silent = self._merger.fell_silent(baseline or old, old, new)
        self.unread += is_silent
        sightings = self._merger.merge(old, new, shape, sightings, is_silent=is_silent)
        if not self._harvest.is_rereading:
            keep_unread_edits(old, new)
        reading, site = split(old, new, baseline or old, by_site, shape)
        self.drift[shape.name].note_found(reading.applied_to(old["fields"]), new)
        finding = _finding(new, sightings, seq)
        if reading:
            finding.correction = (reading.before, reading.after)
        if site:
            finding.change, finding.before, finding.after = "changed", site.before, site.after
        finding.as_stored = _is_as_stored(finding, old)
        pages = filter(None, map(self._coverage.seen, new["pages"]))
        if new["stale"] and all("old" in page.marks for page in pages):
            finding.found, finding.kept = False, True
        return finding

    def _leave_edited(self, old: Json, new: Json) -> None:
        outdated = take_edits(old, new)
        self._outdated += len(outdated)
        standing = outdated | (set(old["edits"] or ()) & set(old["stale"] or ()))
        new["stale"] |= {term: time for term, time in all_stale(old).items() if term in standing}
        if not self._lineage.is_correction:
            # These pages were never published, so what they show otherwise is still to be told.
            new["edits"] = old["edits"]

    def _judged(self, old: Json, shape: Shape) -> Finding | None:
        coverage = self._coverage
        verdict = self._judge.verdict(old, is_replaced=address(old["url"]) in self._newly_taken)
        if verdict.gone:
            return self._gone(old, verdict, shape)
        if self._has_later_news(old, coverage.began):
            return self._kept(old, verdict.sightings, shape)
        if old["_id"] in self.orders.vouched:
            return self._gone(old, Verdict(True, [], seq=max(coverage.fetches)), shape)
        if not any(map(self._lineage.is_ours, verdict.sightings)):
            return self._kept(old, verdict.sightings, shape)
        self.kept += 1
        self.unread += not verdict.is_absent
        is_first_miss = verdict.is_absent and all_stale(old) != old["stale"]
        return self._kept(old, verdict.sightings, shape, all_stale(old), is_a_fall=is_first_miss)

    def _kept(
        self,
        old: Json,
        sightings: list[Sighting],
        shape: Shape,
        stale: Json | None = None,
        *,
        is_a_fall: bool = False,
    ) -> Finding | None:
        if old["status"] != "active":
            return None
        is_ours = any(map(self._lineage.is_ours, sightings)) or self._coverage.is_linked(old["url"])
        record = old | {"stale": stale or old["stale"]}
        finding = _finding(record, sightings, old["seq"], found=False, kept=is_ours)
        finding.as_stored = _is_as_stored(finding, old)
        if is_a_fall:
            self.drift[shape.name].note_gone(corrected=False)
        elif is_ours:
            self.drift[shape.name].note_kept()
        return finding if is_ours or not finding.as_stored else None

    def _gone(self, old: Json, verdict: Verdict, shape: Shape) -> Finding:
        by_upgrade = old["harvest"] in self._lineage.by_other_builds
        by_user = not by_upgrade or self._judge.is_denied(old) or old["_id"] in self.orders.doubles
        self.drift[shape.name].note_gone(corrected=verdict.cause == "reading" and by_user)
        finding = _finding(old, sightings_of(old), verdict.seq, found=False, cause=verdict.cause)
        return replace(finding, change="gone", before=values_of(old))

    def _is_denied(self, old: Json) -> bool:
        """Of a record that a listing still shows."""
        if self.orders.wants_listings_alone or not self._lineage.denies(old["url"]):
            return False
        return rests_on(old, old["url"]) and self._judge.is_denied(old)

    def _has_later_news(self, old: Json, seq: int) -> bool:
        return old["seq"] > seq and old["seq"] not in self._coverage.fetches

    def _seq_of(self, record: Json, shape: Shape) -> int:
        """When the page was fetched that gives the record's price, or else its own page."""
        price = record["evidence"].get(next(iter(shape.prices), ""), {})
        pages = [price.get("page"), record["url"], *record["pages"]]
        for seen in map(self._coverage.seen, filter(None, pages)):
            if seen and seen.state == "read":
                return seen.seq
        return max(self._coverage.fetches, default=self._harvest.seq)


def _is_as_stored(finding: Finding, old: Json) -> bool:
    return old["shown_on"] == finding.shown_on and _written(old) == finding.record


def _written(record: Json) -> Json:
    return {name: record.get(name) for name in WRITTEN} | {"stale": record["stale"] or None}


def _finding(record: Json, sightings: list[Sighting], seq: int, **more: Any) -> Finding:
    shown_on = msgspec.to_builtins(sightings)
    return Finding(record=_written(record), shown_on=shown_on, seq=seq, **more)
