"""Ends a harvest: its records are planned, judged, staged, and only then published."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from crawler.errors import StoreError, UsageError
from crawler.harvest.causes import reading_of
from crawler.harvest.holding import lapsed_corrections, missed_expectations, unstyled_pages
from crawler.harvest.outcome import held_reasons, judge_pages, judge_records
from crawler.harvest.planning import Plan
from crawler.harvest.policy import Policy
from crawler.harvest.webhook import announce
from crawler.redaction import redact
from crawler.store import Store
from crawler.store.findings import Finding
from crawler.store.models import Harvest, Json, now
from crawler.store.scratch import scratch_database
from extraction.identity import Shape
from extraction.records import Record
from extraction.schemas import Schema

logger = logging.getLogger(__name__)


# Reads an earlier harvest's stored pages as the present harvest reads its own.
Reread = Callable[[Harvest], Iterable[Record]]


def publish(
    store: Store,
    harvest: Harvest,
    records: Iterable[Record],
    schemas: Sequence[Schema],
    policy: Policy,
    reread: Reread | None = None,
    dropped: Collection[str] = (),
) -> Harvest:
    """End a harvest whose pages are stored and arranged, and give it with its outcome.

    If it had already begun to publish, that is completed and `records` is not read. Without
    `reread`, each change is put down to the site. `dropped` has the `thing_key` of each record
    that was read, but that the user does not want.
    """
    store.publications.complete(harvest.job.site)
    if _current(store, harvest).state != "running":
        return _conclude(store, _current(store, harvest), policy)
    for schema in schemas:
        store.describe(schema)
    harvest.shapes = [Shape.of(schema) for schema in schemas]
    harvest.reading = reading_of(store, harvest)
    with scratch_database() as scratch:
        plan = Plan(store, harvest, scratch)
        plan.take(map(_as_found, records), dropped)
        if reread:
            for earlier in plan.read_otherwise():
                logger.info("Reading harvest %s anew, to compare like with like", earlier.id)
                plan.take_rereading(earlier, map(_as_found, reread(earlier)))
        judge_pages(store, harvest, policy)
        with store.publications.exclusively(harvest.job.site):
            if _current(store, harvest).state == "running":
                plan.make()
                judged = _counted(harvest, plan, policy)
                _commit(store, judged, plan, _objections(store, judged, plan, policy))
    return _conclude(store, _current(store, harvest), policy)


def accept(store: Store, harvest: Harvest, policy: Policy) -> Harvest:
    """Publish a harvest that was held. Records of which there is later news stay as they are."""
    if harvest.state == "publishing":
        return publish(store, harvest, (), (), policy)
    _check_acceptable(store, harvest)
    harvest = replace(harvest)
    with scratch_database() as scratch:
        plan = Plan(store, harvest, scratch)
        plan.take(_as_held(finding) for finding in _staged(store, harvest) if finding.found)
        for key, findings in groupby(_staged(store, harvest), attrgetter("reread_from")):
            if key and (earlier := store.harvests.get(key)):
                plan.take_rereading(earlier, (finding.record for finding in findings))
        judge_pages(store, harvest, policy)
        with store.publications.exclusively(harvest.job.site):
            _check_acceptable(store, _current(store, harvest))
            plan.make(
                {one.record["_id"] for one in _staged(store, harvest) if one.change == "gone"}
            )
            _commit(store, _counted(harvest, plan, policy), plan, [])
    return _conclude(store, _current(store, harvest), policy)


def fail(store: Store, harvest: Harvest, cause: str, policy: Policy) -> Harvest:
    """End a harvest that has nothing to publish. The records stay as they were."""
    harvest = replace(harvest, state="failed", finished=now())
    # The cause may be the store itself; the harvest can then be resumed.
    with suppress(StoreError):
        judge_pages(store, harvest, policy)
    harvest.outcome, harvest.reasons = "failed", [redact(cause)]
    with suppress(StoreError):
        if _current(store, harvest).state == "running":
            store.harvests.save(harvest)
    return _conclude(store, harvest, policy)


def _as_found(record: Record) -> Json:
    return record.to_dict() | {
        "pages": record.pages or [record.url or ""],
        "unread": record.unread,
        "template": record.template,
        "edits": record.edits or None,
    }


def _staged(store: Store, harvest: Harvest) -> Iterator[Finding]:
    return (finding for _, _, finding in store.findings.held(harvest) if finding)


def _as_held(finding: Finding) -> Json:
    """Format 1 kept no more of a held record than the pages that showed it."""
    pages = [sighting["page"] for sighting in finding.shown_on]
    return {"pages": pages, "unread": [], "template": ""} | finding.record


def _counted(harvest: Harvest, plan: Plan, policy: Policy) -> Harvest:
    counted = replace(harvest, counts=harvest.counts | plan.counts)
    judge_records(counted, plan.unread, policy)
    return counted


def _objections(store: Store, harvest: Harvest, plan: Plan, policy: Policy) -> list[str]:
    """The reasons to hold the harvest. The doubts among them become its own."""
    last = store.harvests.last(harvest.job, ["published"], rereadings=True)
    records = (one.record for one in plan.findings() if one.found or one.kept)
    missed = list(missed_expectations(policy.expected, records))
    unstyled, unstyled_holds = unstyled_pages(store, harvest, last)
    holding = [*lapsed_corrections(harvest, last), *missed, *(unstyled if unstyled_holds else ())]
    harvest.doubts = [*harvest.doubts, *missed, *unstyled, *plan.doubts()]
    known = {warning for warning, _ in last.stats.get("warnings", ())} if last else set()
    warnings = harvest.stats.get("warnings", ())
    harvest.stats["new_warnings"] = [one for one in warnings if one[0] not in known]
    signs = plan.drift(policy.drift_tolerance, store.harvests.moved_from(harvest))
    return held_reasons(harvest, signs, holding) if signs or holding else []


def _commit(store: Store, harvest: Harvest, plan: Plan, objections: list[str]) -> None:
    if objections:
        store.findings.hold(harvest, plan.held_findings())
        harvest.state, harvest.outcome, harvest.finished = "held", "drift", now()
        harvest.reasons = [*objections, *harvest.reasons]
    else:
        store.findings.stage(harvest, plan.findings())
        harvest.state = "publishing"
    store.publications.commit(harvest)


def _conclude(store: Store, harvest: Harvest, policy: Policy) -> Harvest:
    try:
        store.prune(harvest.job, policy.keep_pages, policy.keep_harvests)
    except StoreError as error:
        if harvest.state != "failed":
            logger.warning("Old pages were not pruned. %s", error)
    announce(harvest, policy)
    return harvest


def _check_acceptable(store: Store, harvest: Harvest) -> None:
    if harvest.state != "held":
        raise UsageError(f"The harvest {harvest.id} is {harvest.state}, not held.")
    later = store.harvests.last(harvest.job, ["published"])
    if later and later.seq > harvest.seq:
        raise UsageError(
            f"The harvest {harvest.id} is out of date: {later.id} has been published since."
        )


def _current(store: Store, harvest: Harvest) -> Harvest:
    return store.harvests.get(harvest.id) or harvest
