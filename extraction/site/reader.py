"""The steps from a site's analysed pages to its records, and to its doubts about them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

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
from extraction.site.things import Thing

# What is left of the confidence of a value that a doubt touches.
DOUBTED = 0.6
# A doubt about these is one about the whole record.
MAIN_TERMS = (None, "name", "price")
THINGS_A_BATCH = 100


@dataclass(slots=True)
class Tally:
    """What reading a batch has shown, besides its records. It is plain data."""

    records: int = 0
    # A check's number, and the address of a record that it touched.
    touched: list[tuple[int, str]] = field(default_factory=list)
    # The pages that records rest on, and those that are parts of a thing.
    used: set[str] = field(default_factory=set)
    claimed: set[str] = field(default_factory=set)


def are_independent(things: list[Thing]) -> bool:
    """A page that nothing lists may prove to be a part of an earlier thing."""
    return all(thing.mentions for thing in things)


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
        starts = range(0, len(things), THINGS_A_BATCH)
        self.batches = [things[start : start + THINGS_A_BATCH] for start in starts]
        # The checks are made on a sample first, so that each record can be told of them.
        subtrees = self._joiner.subtrees(things[:: len(things) // SAMPLE + 1], set())
        sample = [(one, self._settled(one)) for one in subtrees] if self._is_product else []
        self._checks = checks_of(schema, sample)
        self._lost = {
            term: lost_correction(schema, term) for term in sorted(self._site.corrections.lost)
        }
        # These are doubts only if no record at all has a value from the correction.
        self._unused = [
            lost_correction(schema, term)
            for term in sorted(schema.corrected_terms)
            if term not in self._lost
        ]
        self._numbered = [*self._lost.values(), *self._unused, *self._checks]
        # The sums of the tallies; the used pages by their hashes.
        self._records = 0
        self._used: set[int] = set()
        self._claimed: set[str] = set()

    def join(self, things: list[Thing], tally: Tally) -> Iterator[Subtree]:
        """One of the `batches`, a thing at a time. Readers of one site may share them out."""
        tally.claimed = self._claimed.intersection(page for one in things for page in one.pages)
        return self._joiner.subtrees(things, tally.claimed)

    def read(self, subtree: Subtree, tally: Tally) -> Record | None:
        """The thing's record, or None when the schema does not admit it."""

        def touches(check: Check) -> bool:
            if is_touched := check.touches(subtree, record):
                tally.touched.append((self._numbered.index(check), record.url or ""))
            return is_touched

        record = self._settled(subtree)
        tally.used.update(record.pages)
        for term, check in self._lost.items():
            if touches(check):
                # The value that the user had overruled must not come back.
                record.fields.pop(term, None)
                record.evidence.pop(term, None)
        if not self._schema.admits(record.fields):
            return None
        tally.records += 1
        for check in self._unused:
            touches(check)
        for check in list(filter(touches, self._checks)):
            _lower_confidence(record, check)
        return record

    def note(self, tally: Tally) -> None:
        """Take in each batch's tally once, in their order, whichever reader made it."""
        self._records += tally.records
        self._used.update(map(hash, tally.used))
        self._claimed |= tally.claimed
        for number, url in tally.touched:
            self._numbered[number].note(url)

    def doubts(self, left: Iterable[str] = ()) -> list[Doubt]:
        """Call it when all is noted. `left` has the addresses that were named and not tried."""
        site, things = self._site, self._joiner.things
        unused = (check for check in self._unused if check.count == self._records)
        checks = (*self._lost.values(), *unused, *self._checks)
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
