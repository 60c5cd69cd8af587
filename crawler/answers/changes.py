"""What is new, changed, gone and back; and what a change comes to, in words."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

import msgspec

from crawler.answers.answer import Answer, begun
from crawler.answers.selection import Location, Selection, Since, moment_of, select
from crawler.export.text import cell_text
from crawler.store import Store
from crawler.store.models import CHANGE_KINDS, Cause, Harvest, Json
from extraction.variants import option_text, paired_variants, variants_in

# A job's harvests that begin within this time of its last one are of the same night.
NIGHT = timedelta(hours=12)
ENDED = ("published", "held", "failed")
LONGEST_VALUE = 60


class Change(Answer, kw_only=True):
    # The record's id.
    id: str
    # "new", "changed", "gone" or "back".
    change: str
    cause: Cause
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    site: str
    schema: str
    title: str | None
    url: str | None
    harvest: str
    at: datetime
    seq: int


def changes(
    store: Location = None,
    *,
    site: str | None = None,
    harvest: str | None = None,
    since: Since = None,
    after: int | None = None,
) -> Iterator[Change]:
    """The changes of each job's last harvest; or all since a time, or after a `seq`."""

    def stream() -> Iterator[Change]:
        with select(store, site, harvest) as selection:
            for change in selected_changes(selection, since, after):
                yield msgspec.convert(change, Change)

    return begun(stream())


def selected_changes(
    selection: Selection,
    since: Since,
    after: int | None = None,
    cause: Cause | None = None,
    kinds: Sequence[str] = (),
) -> Iterator[Json]:
    find, named = selection.store.changes.find, selection.harvest
    if since is None and after is None:
        for one in [named] if named else latest_news(selection.store, selection.site):
            yield from find(harvest=one.id, cause=cause, kinds=kinds)
        return
    yield from find(
        since=None if since is None else moment_of(since),
        after=after or 0,
        site=selection.site,
        harvest=named.id if named else None,
        cause=cause,
        kinds=kinds,
    )


def latest_news(store: Store, site: str | None) -> list[Harvest]:
    """Each job's last harvest. One that found no news does not hide that of the same night."""
    found = []
    for night in _nights(store, site):
        quiet = list(takewhile(lambda one: one.is_rereading or not _has_news(one), night))
        found += night[: len(quiet) + 1]
    return sorted(found, key=lambda one: (one.job.site, one.seq))


def has_earlier_news(store: Location, site: str | None) -> bool:
    """Whether the same night has changes from before those of each job's last harvest."""
    with select(store, site) as selection:
        shown = {one.id for one in latest_news(selection.store, site)}
        return any(
            _has_news(one) for one in last_night(selection.store, site) if one.id not in shown
        )


def last_night(store: Store, site: str | None) -> list[Harvest]:
    """Each job's last harvest, and its others of the same night."""
    found = [one for night in _nights(store, site) for one in night]
    return sorted(found, key=lambda one: (one.job.site, one.seq))


def _nights(store: Store, site: str | None) -> Iterator[list[Harvest]]:
    """For each job, the newest first. A job's first harvest is news only while it is the last."""
    for last in store.harvests.last_of_jobs(site, ENDED, rereadings=True):
        night: list[Harvest] = []
        for one in store.harvests.find(key=last.job.key):
            if one.state not in ENDED:
                continue
            if abs(last.started - one.started) > NIGHT:
                break
            if one.id == last.id or one.counts.get("new") != one.counts.get("records"):
                night.append(one)
        yield night


def _has_news(harvest: Harvest) -> bool:
    return harvest.state == "published" and any(map(harvest.counts.get, CHANGE_KINDS))


def summary(kind: str, before: Json | None, after: Json | None) -> str:
    """In a line: each value before and after, or the price of what came or went."""
    before, after = before or {}, after or {}
    if kind != "changed":
        values = after or before
        return " ".join(str(values[term]) for term in ("price", "currency") if term in values)
    return "; ".join(_steps(before, after))


def _steps(before: Json, after: Json) -> Iterator[str]:
    for term in before | after:
        was, now = before.get(term), after.get(term)
        if term == "variants" and (variants_in(before) or variants_in(after)):
            yield from _variant_steps(variants_in(before), variants_in(after))
        elif term == "attributes":
            yield from _steps(_only_in(was, now), _only_in(now, was))
        elif was != now:
            yield f"{term}: {_short(was)} → {_short(now)}"


def _variant_steps(before: list[Json], after: list[Json]) -> Iterator[str]:
    for old, new in paired_variants(before, after):
        was, now = (before[old] if old is not None else {}), (after[new] if new is not None else {})
        label = option_text(now or was) or (now or was).get("sku") or "variant"
        if not (was and now):
            yield f"{label}: {'new' if now else 'gone'}"
        else:
            steps = _steps(was | {"options": option_text(was)}, now | {"options": option_text(now)})
            yield from (f"{label} {step}" for step in steps)


def _only_in(attributes: list[Json] | None, others: list[Json] | None) -> Json:
    return {pair["name"]: pair["value"] for pair in attributes or () if pair not in (others or ())}


def _short(value: object) -> str:
    text = cell_text(value) or "(none)"
    return text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 1] + "…"
