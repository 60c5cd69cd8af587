"""What the report shows of a harvest, as lists that are read from the store as they are written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from crawler.harvest.outcome import describe
from crawler.store import Store
from crawler.store.models import Harvest, Json
from crawler.web.links import in_words

# The report is for looking at; `logicaldoc export` has the values whole.
LONGEST_TEXT = 400
MOST_ATTRIBUTES = 60


def contents(store: Store, harvest: Harvest) -> dict[str, Iterable[object]]:
    return {
        "harvest": [_overview(harvest)],
        "records": map(_record, store.records.of_harvest(harvest)),
        "changes": map(_change, store.changes.find(harvest=harvest.id)),
        "prices": _price_changes(store, harvest),
        "pages": _pages(store, harvest),
        "documents": ([one.url, one.title, one.pages] for one in store.pages.documents(harvest)),
        "losses": _losses(store, harvest),
        "left": _left_links(store, harvest),
    }


def _overview(harvest: Harvest) -> Json:
    schemas = {
        shape.name: {"terms": shape.terms, "title": shape.title, "prices": shape.prices}
        for shape in harvest.shapes
    }
    return describe(harvest) | {"schemas": schemas, "pruned": harvest.pruned, "lost": None}


def _record(record: Json) -> Json:
    attributes = record["attributes"][:MOST_ATTRIBUTES]
    return {
        "id": record["_id"],
        "schema": record["schema"],
        "url": record["url"],
        "path": record["path"],
        "fields": {
            term: _short(value) for term, value in record["fields"].items() if term != "url"
        },
        "evidence": {
            term: [_short(proof["text"]), proof["method"], proof.get("confidence")]
            for term, proof in record["evidence"].items()
        },
        "ownPage": "url" in record["fields"],
        "attributes": [[pair["name"], _short(pair["value"])] for pair in attributes],
        "confidence": record["confidence"],
        "since": record.get("first_seen"),
    }


def _change(change: Json) -> Json:
    before, after = change["before"] or {}, change["after"] or {}
    if change["change"] != "changed":
        before, after = (
            {term: side[term] for term in ("price", "currency") if term in side}
            for side in (before, after)
        )
    return {
        "id": change["_id"],
        "kind": change["change"],
        "title": _short(change["title"]),
        "before": {term: _short(value) for term, value in before.items()},
        "after": {term: _short(value) for term, value in after.items()},
    }


def _price_changes(store: Store, harvest: Harvest) -> Iterator[Sequence[object]]:
    """Each step of a price up to this harvest: the record, the time, and the two prices."""
    chief = {shape.name: shape.prices[0] for shape in harvest.shapes if shape.prices}
    later = {one.id for one in store.harvests.find(site=harvest.job.site) if one.seq > harvest.seq}
    for change in store.changes.find(site=harvest.job.site, kinds=["changed", "back"]):
        term = chief.get(change["schema"])
        before, after = (change["before"] or {}).get(term), (change["after"] or {}).get(term)
        if before != after and change["harvest"] not in later:
            yield [change["_id"], change["at"], before, after]


def _pages(store: Store, harvest: Harvest) -> Iterator[Sequence[object]]:
    for page in store.pages.scan(harvest, state="read", heavy=()):
        if place := page.place:
            yield [page.url, place.parent, _short(page.title), page.kind, place.relation]


def _losses(store: Store, harvest: Harvest) -> Iterator[Sequence[object]]:
    if harvest.pruned:
        yield from ([loss.url, "lost", loss.cause, None, loss.listing] for loss in harvest.lost)
    for state in ("lost", "dead"):
        for page in store.pages.scan(harvest, state=state, heavy=()):
            yield [
                page.url,
                state,
                page.cause or f"HTTP {page.status}",
                page.referrer,
                page.listing,
            ]


def _left_links(store: Store, harvest: Harvest) -> Iterator[Sequence[object]]:
    """For each reason, how many addresses were never asked for, and one of them."""
    reasons: dict[str, str] = {}
    asked, unfetched = set(), {}
    for page in store.pages.scan(harvest, heavy=("reasons",)):
        if page.state == "left":
            unfetched[page.url] = page.cause or "it was not fetched"
        else:
            asked.add(page.url)
        for url, _, follow, reason in page.reasons.get("links", ()):
            if follow:
                asked.add(url)
            else:
                reasons.setdefault(url, reason)
    left: dict[str, list[str]] = defaultdict(list)
    for url, reason in (reasons | unfetched).items():
        if url in unfetched or url not in asked:
            left[reason].append(url)
    for reason, urls in sorted(left.items(), key=lambda item: -len(item[1])):
        yield [in_words(reason), len(urls), urls[0]]


def _short(value: Any) -> Any:
    too_long = isinstance(value, str) and len(value) > LONGEST_TEXT
    return value[: LONGEST_TEXT - 1] + "…" if too_long else value
