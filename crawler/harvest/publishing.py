"""Ends a harvest: its records are staged, judged, and only then published.

Saving the state "publishing" is the point of no return. Before it the published records are
untouched; after it, whoever next holds the site's lock completes the work from what is staged.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from crawler.errors import StoreError, UsageError
from crawler.harvest.doubts import IsWithdrawn, without_asking
from crawler.harvest.outcome import drift_reason, judge_pages
from crawler.harvest.planning import Plan
from crawler.harvest.policy import Policy
from crawler.harvest.webhook import announce
from crawler.redaction import redact
from crawler.store import Store
from crawler.store.models import Harvest, Json, now
from crawler.store.scratch import scratch_database
from extraction.identity import Shape
from extraction.records import Record
from extraction.schemas import Schema

logger = logging.getLogger(__name__)


def publish(
    store: Store,
    harvest: Harvest,
    records: Iterable[Record],
    schemas: Sequence[Schema],
    policy: Policy,
    is_withdrawn: IsWithdrawn = without_asking,
) -> Harvest:
    """End a harvest whose pages are stored and arranged, and give it with its outcome.

    If it had already begun to publish, that is completed and `records` is not read.
    `is_withdrawn` asks the site whether a missing record's own page is gone too.
    """
    if _current(store, harvest).state == "running":
        for schema in schemas:
            store.describe(schema)
        shapes = [Shape.of(schema) for schema in schemas]
        harvest = replace(harvest, shapes=shapes)
        _stage_and_publish(store, harvest, map(_as_found, records), policy, is_withdrawn)
    else:
        store.publications.complete(harvest.job.site)
    return _conclude(store, _current(store, harvest), policy)


def accept(store: Store, harvest: Harvest, policy: Policy) -> Harvest:
    """Publish a harvest that was held for drift."""
    if harvest.state == "publishing":
        return publish(store, harvest, (), (), policy)
    _check_acceptable(store, harvest)
    trusting = replace(policy, drift_tolerance=1)
    _stage_and_publish(store, replace(harvest), _as_held(store, harvest), trusting, None)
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
    return record.to_dict() | {"pages": record.pages or [record.url or ""], "unread": record.unread}


def _as_held(store: Store, harvest: Harvest) -> Iterator[Json]:
    for _, _, finding in store.findings.staged(harvest):
        if finding and finding.found:
            yield finding.record | {"pages": [s["page"] for s in finding.shown_on], "unread": []}


def _stage_and_publish(
    store: Store,
    harvest: Harvest,
    records: Iterable[Json],
    policy: Policy,
    is_withdrawn: IsWithdrawn | None,
) -> None:
    """Without `is_withdrawn` nothing is doubted: the user has vouched for the harvest."""
    judge_pages(store, harvest, policy)
    with scratch_database() as scratch:
        plan = Plan(store, harvest, scratch)
        plan.take(records)
        with store.publications.exclusively(harvest.job.site):
            if harvest.state == "held":
                _check_acceptable(store, _current(store, harvest))
            elif _current(store, harvest).state != "running":
                return
            plan.make()
            signs = plan.drift(policy.drift_tolerance, store.harvests.moved_from(harvest))
            if is_withdrawn and not signs:
                plan.put_off_doubts(is_withdrawn)
            store.findings.stage(
                harvest, plan.findings(), held=bool(signs) or harvest.state == "held"
            )
            _commit(store, harvest, plan, signs)


def _commit(store: Store, harvest: Harvest, plan: Plan, signs: list[str]) -> None:
    harvest.counts |= plan.counts()
    if signs:
        harvest.state, harvest.outcome, harvest.finished = "held", "drift", now()
        harvest.reasons.insert(0, drift_reason(harvest, signs))
    else:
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
        raise UsageError(f"The harvest {harvest.id} is {harvest.state}, not held for drift.")
    for later in store.harvests.find(key=harvest.job.key):
        if later.seq > harvest.seq and later.state == "published":
            raise UsageError(
                f"The harvest {harvest.id} is out of date: {later.id} has been published since."
            )


def _current(store: Store, harvest: Harvest) -> Harvest:
    return store.harvests.get(harvest.id) or harvest
