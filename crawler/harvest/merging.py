"""Keeps in a record what the harvest had no chance to read again, so that no error thins it."""

from crawler.harvest.coverage import Coverage, Source
from crawler.store.models import Json
from extraction.identity import Shape, address, amount

# These are read from one place, with the prices.
WITH_PRICES = ("currency", "unit", "tax_included")
PLACE = ("document", "path")


def keep_unread(old: Json, new: Json, shape: Shape, coverage: Coverage, elsewhere: bool) -> None:
    """Put back into `new` what `old` had from pages that were not read this time.

    `new` has the `pages` that it rests on, and those of them that are `unread`. `elsewhere` says
    that listings outside this harvest's sight show the record too.
    """
    read = {*map(address, new["pages"])} - {*map(address, new["unread"])}
    own_page_read = new["url"] not in new["unread"]

    def was_read(proof: Json) -> bool:
        page = proof.get("page")
        if address(page) in read or (state := coverage.state_of(page)) == "read":
            return True
        if page == old["url"]:
            # The record has moved, and its new page speaks for it.
            return own_page_read
        # A page that nothing links to any more is gone, if nothing that might was missed.
        return state is None and not (elsewhere or new["unread"])

    fresh = _fresh_terms(old, new, shape)
    for term, proof in old["evidence"].items():
        if term in fresh or term not in old["fields"] or term not in shape.terms or was_read(proof):
            continue
        # What the record's own page says now outweighs what any other said before.
        if not (own_page_read and new["evidence"].get(term, {}).get("page") == new["url"]):
            new["fields"][term], new["evidence"][term] = old["fields"][term], proof
    if new["unread"]:
        _keep_attributes(old, new, prefer_old=not own_page_read)
    if not own_page_read and new["url"] == old["url"]:
        new |= {name: old[name] for name in (*PLACE, "block", "confidence")}


def _fresh_terms(old: Json, new: Json, shape: Shape) -> set[str]:
    """A listing's word on a price that has changed is worth more than yesterday's detail page."""
    price = next(iter(shape.prices), "")
    now = amount(new["fields"].get(price))
    if now is None or now == amount(old["fields"].get(price)):
        return set()
    return {*shape.prices, *(term for term in WITH_PRICES if term in new["fields"])}


def _keep_attributes(old: Json, new: Json, prefer_old: bool) -> None:
    first, second = (old, new) if prefer_old else (new, old)
    labels = {pair["name"] for pair in first["attributes"]}
    others = [pair for pair in second["attributes"] if pair["name"] not in labels]
    new["attributes"] = [*first["attributes"], *others]


def keep_place(old: Json, new: Json, unseen: list[Source]) -> None:
    """Keep the categories of listings that this harvest did not see, and the place among them."""
    categories = {name for source in unseen for name in source.categories}
    if categories:
        new["fields"]["categories"] = sorted(categories.union(new["fields"].get("categories", ())))
        if "categories" in old["evidence"]:
            new["evidence"].setdefault("categories", old["evidence"]["categories"])
    if old["fields"].get("category") in categories:
        new["fields"]["category"] = old["fields"]["category"]
        if "category" in old["evidence"]:
            new["evidence"]["category"] = old["evidence"]["category"]
        new |= {name: old[name] for name in PLACE}


def keep_url(old: Json, new: Json, unseen: list[Source], coverage: Coverage) -> None:
    """A product with an address in each category has not moved when we see only some of them."""
    link = address(new["url"])
    if not unseen or link == address(old["url"]) or "url" not in old["fields"]:
        return
    was_there = any(source["link"] == link for source in old["shown_on"])
    out_of_sight = coverage.state_of(old["url"]) in (None, "unread")
    if out_of_sight and (was_there or any(map(coverage.is_ours, unseen))):
        new["url"] = new["fields"]["url"] = old["url"]
        if "url" in old["evidence"]:
            new["evidence"]["url"] = old["evidence"]["url"]
