"""Besides drift, the doubts that keep a harvest from being published until the user accepts it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from crawler.harvest.drift import FEWEST_RECORDS
from crawler.harvest.policy import Expectations
from crawler.store import Store
from crawler.store.models import Harvest, Json
from extraction.doubts import Doubt

# Where one of these has stopped matching, the value that the user overruled would come back.
CORRECTIONS = ("lesson", "override")
EXAMPLES = 3
SITES_FILE = "if the site is right, change `expect` in the sites file"


def lapsed_corrections(harvest: Harvest, last: Harvest | None) -> list[Doubt]:
    """The doubts about lessons and overrides that did match in the last published harvest."""
    if last is None:
        return []
    lapsed = []
    for kind in CORRECTIONS:
        now = [doubt for doubt in harvest.doubts if doubt.kind == kind]
        then = [doubt for doubt in last.doubts if doubt.kind == kind]
        growth = sum(doubt.count for doubt in now) - sum(doubt.count for doubt in then)
        if len(now) > len(then) or growth >= FEWEST_RECORDS:
            lapsed += [doubt for doubt in now if doubt not in then]
    return lapsed


def missed_expectations(expected: Expectations, records: Iterable[Json]) -> Iterator[Doubt]:
    """`records` are all that the job would have, were the harvest published."""
    if expected == Expectations():
        return
    total = 0
    misses: Counter[str] = Counter()
    examples: dict[str, list[str]] = {}
    for record in records:
        total += 1
        fields = record["fields"]
        faults = [f"no {term}" for term in expected.terms if term not in fields]
        if expected.currency and "price" in fields and fields.get("currency") != expected.currency:
            faults.append(f"a price that is not in {expected.currency}")
        misses.update(faults)
        for fault in faults:
            if misses[fault] <= EXAMPLES:
                examples.setdefault(fault, []).append(record["url"])
    if total < expected.records:
        message = f"At least {expected.records:,} records are expected, and there are {total:,}."
        yield _expectation(message, expected.records - total, [])
    for fault, count in misses.items():
        message = f"Against what is expected, {count:,} of {total:,} records have {fault}."
        yield _expectation(message, count, examples[fault])


def _expectation(message: str, count: int, examples: list[str]) -> Doubt:
    return Doubt(
        kind="expectation", message=message, count=count, examples=examples, advice=SITES_FILE
    )


def unstyled_pages(
    store: Store, harvest: Harvest, last: Harvest | None
) -> tuple[list[Doubt], bool]:
    """The doubt about pages that were read without a stylesheet, and whether it holds the harvest.

    Such a page shows what it should hide. It holds when the sheet has replaced one that worked.
    """
    missing = {one.url: one for one in store.sources.sheets(harvest) if not one.content_hash}
    if last:
        for known in store.sources.sheets(last):
            if not known.content_hash:
                missing.pop(known.url, None)
    if not missing:
        return [], False
    pages, sheets, holds = [], set(), False
    for page in store.pages.scan(harvest, state="read", heavy=()):
        if not (lacking := missing.keys() & page.sheets.keys()):
            continue
        earlier = last and store.pages.get(last, page.url, heavy=())
        had = {url for url, found in earlier.sheets.items() if found} if earlier else set()
        replaces = bool(had - page.sheets.keys())
        own = (url for url in lacking if urlsplit(url).netloc == urlsplit(page.url).netloc)
        if replaces or any(missing[url].cause for url in own):
            pages.append(page.url)
            sheets |= lacking
            holds |= replaces
    if not pages:
        return [], False
    doubt = Doubt(
        kind="stylesheet",
        message=f"The stylesheet {min(sheets)} could not be had, so hidden text may be read.",
        count=len(pages),
        examples=pages[:EXAMPLES],
        advice="harvest again when the site serves it",
    )
    return [doubt], holds
