"""Keeps in a record what the harvest had no chance to read again, so that no error thins it."""

from crawler.harvest.coverage import Coverage, Source
from crawler.store.models import Json
from extraction.identity import Shape, amount

# These are read from one place, with the prices.
WITH_PRICES = ("currency", "unit", "tax_included")
PLACE = ("document", "path")


def keep_unread(old: Json, new: Json, shape: Shape, coverage: Coverage, elsewhere: bool) -> None:
    """Put back into `new` what `old` had from pages that were not read this time.

    `elsewhere` says that listings outside this harvest's sight show the record too.
    """
    own_page_read = coverage.state_of(new["url"]) == "read"

    def is_unread(proof: Json) -> bool:
        state = coverage.state_of(proof.get("page"))
        # With the record's page read and all its listings seen, an unlinked page is really gone.
        return state != "read" and (state is not None or elsewhere or not own_page_read)

    unread = [term for term, proof in old["evidence"].items() if is_unread(proof)]
    moved = own_page_read and coverage.state_of(old["url"]) in (None, "dead")
    if moved:
        unread = [term for term in unread if old["evidence"][term].get("page") != old["url"]]
    fresh = _fresh_terms(old, new, shape)
    for term in unread:
        reread = own_page_read and new["evidence"].get(term, {}).get("page") == new["url"]
        if term in old["fields"] and term in shape.terms and term not in fresh and not reread:
            new["fields"][term] = old["fields"][term]
            new["evidence"][term] = old["evidence"][term]
    if not own_page_read or coverage.lacks_a_part(new["url"]):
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
