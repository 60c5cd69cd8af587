"""A stored record, with the stored pages that its values were read from."""

from crawler.errors import StoreError
from crawler.fetching.stored import load_stored
from crawler.store import Store
from crawler.store.models import StoredPage
from crawler.web.inspector.sights import Json, Sight
from extraction.records import Rival
from extraction.schemas import Schema
from extraction.values.context import Options


def sights_of(store: Store, record: Json) -> list[Sight]:
    """The record's pages, its own first, from the newest harvest that still holds them all."""
    cited = [proof["page"] for proof in record["evidence"].values() if "page" in proof]
    urls = sorted(dict.fromkeys(cited or [record["url"]]), key=lambda url: url != record["url"])
    for harvest in store.harvests.find(site=record["site"]):
        pages = store.pages.get_many(harvest, urls, heavy=("reasons",))
        held = sum(bool(one.content_hash) for one in pages.values())
        if harvest.state == "published" and held == len(urls):
            arguments = harvest.job.arguments
            options = Options(arguments.get("locale"), arguments.get("currency"), explain=True)
            return [
                Sight(load_stored(store, harvest, url), options, _fates(pages[url])) for url in urls
            ]
    raise StoreError(f"The store no longer holds the pages of {record['_id']}; harvest again.")


def _fates(page: StoredPage) -> dict[str, Json]:
    links = page.reasons.get("links", ())
    return {url: {"followed": follow, "reason": reason} for url, _, follow, reason in links}


def rivals_of(record: Json, sights: list[Sight], schema: Schema) -> list[tuple[Sight, Rival]]:
    """Rivals are not stored, so the pages are read again, and the record found by its evidence."""
    cited = {(name, one.get("page"), one["xpath"]) for name, one in record["evidence"].items()}
    return [
        (sight, rival)
        for sight in sights
        for read in sight.page.records(schema)
        if any((name, one.page, one.xpath) in cited for name, one in read.evidence.items())
        for rival in read.rivals
    ]
