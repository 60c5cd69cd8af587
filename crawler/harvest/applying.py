"""Writes staged findings into the records and the changes. Doing it twice does no harm."""

from collections.abc import Callable

from crawler.harvest.differences import typed, values_of
from crawler.store import Store
from crawler.store.backends.base import Row, batches
from crawler.store.findings import Finding
from crawler.store.models import Harvest
from extraction.identity import Shape

TIMES = ("first_seen", "last_seen", "harvest")


def apply_findings(store: Store, harvest: Harvest, confirm_lock: Callable[[], None]) -> None:
    shapes = harvest.shapes_by_name()
    for batch in batches(store.findings.staged(harvest)):
        confirm_lock()
        findings = [(one, shapes[one.record["schema"]]) for _, one in batch if one]
        known = [one.record["_id"] for one, _ in findings if one.change != "new"]
        times = store.records.rows(known, TIMES)
        # Records first: whoever reads a change must find the record that it speaks of.
        store.records.put([_record(harvest, one, shape, times) for one, shape in findings])
        store.records.touch([key for key, one in batch if not one], harvest)
        store.changes.append(
            [_change(harvest, one, shape) for one, shape in findings if one.change]
        )


def _record(harvest: Harvest, finding: Finding, shape: Shape, times: dict[str, Row]) -> Row:
    seen = {"last_seen": harvest.started, "harvest": harvest.id}
    return {
        **finding.record,
        "fields": typed(finding.record["fields"], shape),
        "status": "gone" if finding.change == "gone" else "active",
        "first_seen": harvest.started,
        **times.get(finding.record["_id"], {}),
        **(seen if finding.found else {}),
        "shown_on": finding.shown_on,
    }


def _change(harvest: Harvest, finding: Finding, shape: Shape) -> Row:
    record = finding.record
    after = values_of(record) if finding.change in ("new", "back") else finding.after
    title = record["fields"].get(shape.title or "")
    if not shape.terms and record["attributes"]:
        title = record["attributes"][0]["value"]
    return {
        "record": record["_id"],
        "change": finding.change,
        "site": harvest.job.site,
        "schema": shape.name,
        "harvest": harvest.id,
        "url": record["url"],
        "title": None if title is None else str(title),
        "before": finding.before and typed(finding.before, shape),
        "after": after and typed(after, shape),
    }
