"""The steps from a site's analysed pages to its records, and to its doubts about them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from extraction.discovery.hierarchy import Resolve
from extraction.discovery.model import Placement
from extraction.doubts import Doubt
from extraction.records import Evidence, Record
from extraction.schemas import Schema
from extraction.site import missed, variants
from extraction.site.categories import add_categories
from extraction.site.checks import Check, checks_of, lost_correction
from extraction.site.corrections import Corrected
from extraction.site.joining import Joiner
from extraction.site.pages import Site
from extraction.site.subtree import Subtree, read_subtree
from extraction.site.templates import SAMPLE, Load

# What is left of the confidence of a value that a doubt touches.
DOUBTED = 0.6
# A doubt about these is one about the whole record.
MAIN_TERMS = (None, "name", "price")


class SiteReader:
    """`resolve` gives the page that a link leads to, if it was read, and `load` its summary.

    `corrected` has some of the values that lessons and overrides gave in the last harvest.
    """

    def __init__(
        self,
        placements: Mapping[str, Placement],
        load: Load,
        resolve: Resolve,
        schema: Schema,
        corrected: Corrected | None = None,
    ) -> None:
        self._schema, self._is_product = schema, schema.base == "product"
        self._site = Site(placements, load, resolve, schema, corrected or {})
        self._joiner = Joiner(self._site)
        things = self._joiner.things
        # The checks are made on a sample first, so that each record can be told of them.
        subtrees = self._joiner.subtrees(things[:: len(things) // SAMPLE + 1])
        sample = [(one, self._settled(one)) for one in subtrees] if self._is_product else []
        self._checks = checks_of(schema, sample)
        self._lost = {
            term: lost_correction(schema, term) for term in sorted(self._site.corrections.lost)
        }
        # The hashes of the pages that records rest on.
        self._used: set[int] = set()
        # The corrections that no record has had a value from so far.
        self._unused = {
            term: lost_correction(schema, term)
            for term in schema.corrected_terms
            if term not in self._lost
        }

    def join(self) -> Iterator[Subtree]:
        """Each thing once, made one at a time."""
        return self._joiner.subtrees(self._joiner.things)

    def read(self, subtree: Subtree) -> Record | None:
        """The thing's record, or None when the schema does not admit it."""
        record = self._settled(subtree)
        self._used.update(map(hash, record.pages))
        for term, check in self._lost.items():
            if check.touches(subtree, record):
                # The value that the user had overruled must not come back.
                check.note(record)
                record.fields.pop(term, None)
                record.evidence.pop(term, None)
        if not self._schema.admits(record.fields):
            return None
        for term, check in list(self._unused.items()):
            if check.touches(subtree, record):
                check.note(record)
            else:
                del self._unused[term]
        for check in [check for check in self._checks if check.touches(subtree, record)]:
            check.note(record)
            _lower_confidence(record, check)
        return record

    def doubts(self, left: Iterable[str] = ()) -> list[Doubt]:
        """Call it when all is read. `left` has the addresses that were named and not tried."""
        site, things = self._site, self._joiner.things
        checks = (*self._lost.values(), *self._unused.values(), *self._checks)
        found = [check.doubt() for check in checks if check.count]
        if self._is_product:
            found += missed.barren_pages(site, self._used)
            found += missed.short_listings(site, things)
            found += missed.left_products(missed.like_products(site, things, left), len(things))
        return found

    def _settled(self, subtree: Subtree) -> Record:
        record, frame = read_subtree(subtree, self._schema), subtree.frame
        record.url, record.document, record.path = frame.url, frame.document, frame.path
        record.pages, record.unread, record.template = frame.pages, frame.unread, frame.template
        if "categories" in self._schema.terms:
            add_categories(subtree, record)
        if self._is_product:
            _address(record, frame.fields.get("url"))
            if "variants" in record.fields:
                variants.complete(subtree, record)
            elif "variants" not in subtree.face.denied:
                variants.take_from_cards(subtree, record)
        return record


def _address(record: Record, own: str | None) -> None:
    if own is None:
        record.fields.pop("url", None)
        record.evidence.pop("url", None)
    else:
        record.fields["url"] = own
        proof = Evidence(text=own, page=own, xpath=record.block, method="visual")
        record.evidence.setdefault("url", proof)


def _lower_confidence(record: Record, check: Check) -> None:
    if check.term in MAIN_TERMS:
        record.confidence *= DOUBTED
    if (proof := record.evidence.get(check.term or "")) and proof.confidence:
        record.evidence[check.term or ""] = replace(proof, confidence=proof.confidence * DOUBTED)
