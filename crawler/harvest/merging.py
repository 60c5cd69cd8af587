"""What was not read is not news: a record keeps, as `stale`, what came from pages that were not."""

from dataclasses import replace

from crawler.harvest.coverage import Coverage, Sighting
from crawler.harvest.lineage import Lineage
from crawler.harvest.proof import Judge, own_page, rests_on, sightings_of
from crawler.store.models import Json
from crawler.store.records import time_text
from extraction.identity import Shape, address, amount

# These are read from one place, with the prices.
WITH_PRICES = ("currency", "unit", "tax_included")
PLACE = ("document", "path")
# A page that loses one line has not fallen silent.
FEWEST_LOST_LABELS = 2


def all_stale(old: Json) -> Json:
    """Each of the stored record's terms, with the time that it was last read."""
    return dict.fromkeys(old["fields"], time_text(old["last_seen"])) | (old["stale"] or {})


class Merger:
    def __init__(self, coverage: Coverage, lineage: Lineage) -> None:
        self._coverage = coverage
        self._lineage = lineage
        self._judge = Judge(coverage, lineage)

    def stale_by_budget(self, new: Json) -> Json:
        """With the budget spent an earlier copy stands in for a page, and its values are old."""
        stale = {}
        for term, proof in new["evidence"].items():
            seen = self._coverage.seen(proof.get("page"))
            if seen and seen.fetched and "old" in seen.marks:
                stale[term] = time_text(seen.fetched)
        return stale

    def fell_silent(self, baseline: Json, old: Json, new: Json) -> bool:
        """Whether the record's own page answered, but says nothing of it any more."""
        answered = own_page(old) is not None and self._coverage.state_of(new["url"]) == "read"
        # If the baseline has nothing from it either, it is we who read it otherwise.
        spoke = rests_on(old, old["url"]) and (old["stale"] or rests_on(baseline, baseline["url"]))
        return answered and bool(spoke) and not rests_on(new, new["url"])

    def merge(
        self, old: Json, new: Json, shape: Shape, sightings: list[Sighting], *, is_silent: bool
    ) -> list[Sighting]:
        """Keep in `new` what this harvest could not see. Returns where the record is shown."""
        listed = [one for one in sightings if one.listing]
        here = {one.page for one in listed}
        unseen = [one for one in self._judge.unseen(old) if one.listing and one.page not in here]
        if not listed and all(map(self._lineage.is_ours, unseen)):
            # Only its own page speaks for it, and that cannot say where it belongs.
            unseen = [replace(one, misses=0) for one in sightings_of(old) if one.listing]
            if unseen:
                new["fields"].pop("categories", None)
        is_lost = self._coverage.state_of(new["url"]) in ("unread", "dead")
        if is_silent or (is_lost and own_page(old)):
            new["unread"] = [*new["unread"], new["url"]]
        new["unread"] = [*new["unread"], *self._silent_parts(old, new)]
        self.keep_unread(old, new, shape, unseen)
        _keep_place(old, new, unseen)
        self._keep_url(old, new, unseen)
        return [*listed, *unseen] or sightings

    def _silent_parts(self, old: Json, new: Json) -> list[str]:
        """The sub-pages that are still linked, but have stopped giving values and attributes."""
        had, has = ({pair["name"] for pair in one["attributes"]} for one in (old, new))
        if len(had - has) < FEWEST_LOST_LABELS:
            return []
        pages = {one.get("page") for one in old["evidence"].values()}
        parts = [page for page in pages if address(page) in (old["sub_pages"] or ())]
        # A sub-page moves with its page.
        parts += [
            f"{new['url'].rstrip('/')}/{page.rstrip('/').rpartition('/')[2]}" for page in parts
        ]
        return [one for one in parts if self._coverage.is_linked(one) and not rests_on(new, one)]

    def keep_unread(self, old: Json, new: Json, shape: Shape, unseen: list[Sighting]) -> None:
        """Put back into `new` what `old` had from pages that were not read this time.

        `new` has the `pages` that it rests on, and those of them that are `unread`. `unseen` are
        the listings that may still show it.
        """
        unread = {*map(address, new["unread"]), *(sighting.page for sighting in unseen)}
        read = {*map(address, new["pages"])} - unread
        own_page_read = new["url"] not in new["unread"]
        listings = {sighting["page"] for sighting in old["shown_on"]}

        def was_read(page: str | None) -> bool:
            if page == old["url"] and own_page(old):
                # If the record has moved, its new page speaks for it.
                return own_page_read
            if address(page) in read or address(page) in unread:
                return address(page) in read
            if not own_page_read and address(page) not in listings:
                # A sub-page is joined only through the page that it belongs to.
                return False
            # A page that nothing links to any more is gone, if nothing that might was missed.
            state = self._coverage.state_of(page)
            return state == "read" or (state is None and not unread)

        misses_own_page = not own_page_read and rests_on(old, old["url"])
        fresh, times = _fresh_terms(old, new, shape), all_stale(old)
        for term, proof in old["evidence"].items():
            if term in fresh or term not in old["fields"] or term not in shape.terms:
                continue
            # What the record's own page says now outweighs what any other said before.
            is_outweighed = (
                own_page_read and new["evidence"].get(term, {}).get("page") == new["url"]
            )
            # A listing that stops showing a value does not speak for the record's own page.
            is_unsaid = misses_own_page and term not in new["fields"]
            if is_outweighed or (was_read(proof.get("page")) and not is_unsaid):
                continue
            if new["fields"].get(term) != old["fields"][term]:
                new["stale"][term] = times[term]
            new["fields"][term], new["evidence"][term] = old["fields"][term], proof
        if new["unread"]:
            _keep_attributes(old, new, prefer_old=not own_page_read)
            new["sub_pages"] = (
                sorted({*(old["sub_pages"] or ()), *(new["sub_pages"] or ())}) or None
            )
        if not own_page_read and new["url"] == old["url"]:
            new |= {name: old[name] for name in (*PLACE, "block", "confidence", "template")}

    def _keep_url(self, old: Json, new: Json, unseen: list[Sighting]) -> None:
        """A product with an address in each category has not moved when we see only some."""
        link = address(new["url"])
        if not unseen or link == address(old["url"]) or "url" not in old["fields"]:
            return
        was_there = any(sighting["link"] == link for sighting in old["shown_on"])
        out_of_sight = self._coverage.state_of(old["url"]) in (None, "unread")
        if out_of_sight and (was_there or any(map(self._lineage.is_ours, unseen))):
            new["url"] = new["fields"]["url"] = old["url"]
            if "url" in old["evidence"]:
                new["evidence"]["url"] = old["evidence"]["url"]


def _fresh_terms(old: Json, new: Json, shape: Shape) -> set[str]:
    """A listing's word on stock, or on a price that has changed, outweighs yesterday's page."""
    was, now = old["fields"], new["fields"]
    fresh = set()
    if now.get("availability") not in (None, was.get("availability")):
        fresh |= {"availability", "stock_quantity"}
    price = next(iter(shape.prices), "")
    if amount(now.get(price)) not in (None, amount(was.get(price))):
        fresh |= {*shape.prices, *(term for term in WITH_PRICES if term in now)}
    return fresh


def _keep_attributes(old: Json, new: Json, prefer_old: bool) -> None:
    first, second = (old, new) if prefer_old else (new, old)
    labels = {pair["name"] for pair in first["attributes"]}
    others = [pair for pair in second["attributes"] if pair["name"] not in labels]
    new["attributes"] = [*first["attributes"], *others]


def _keep_place(old: Json, new: Json, unseen: list[Sighting]) -> None:
    """Keep the categories of listings that this harvest did not see, and the place among them."""
    categories = {name for sighting in unseen for name in sighting.categories}
    if categories:
        new["fields"]["categories"] = sorted(categories.union(new["fields"].get("categories", ())))
        if "categories" in old["evidence"]:
            new["evidence"].setdefault("categories", old["evidence"]["categories"])
    if old["fields"].get("category") in categories:
        new["fields"]["category"] = old["fields"]["category"]
        if "category" in old["evidence"]:
            new["evidence"]["category"] = old["evidence"]["category"]
        new |= {name: old[name] for name in PLACE}
