"""One thing's part of the joined tree, whose candidates compete for each term."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from msgspec.structs import replace

from extraction.records import Attribute, Record
from extraction.schemas import Query, Schema
from extraction.sdom.candidate import Candidate
from extraction.sdom.ranking import gain, rank, score
from extraction.sdom.reading import Draft, settle
from extraction.structure.node import Node
from extraction.structure.outline import tree_of
from extraction.values.context import Conventions

TABLES = ("site",)
# Each group's other terms qualify its first, so they go with the value that their page has for it.
QUALIFIERS = {
    "price": (
        "currency",
        "regular_price",
        "net_price",
        "price_max",
        "unit",
        "tax_included",
        "price_tiers",
    ),
    "availability": ("stock_quantity",),
    "rating": ("review_count",),
}
QUALIFIED = {term: head for head, terms in QUALIFIERS.items() for term in terms}
# A sub-page has these of its own, or of the site's.
PAGE_TERMS = ("url", "category")
# What a less trusted page says stays this far behind, unless the other is weaker than this.
BEHIND, BEHIND_IN_PRICE, WEAK = 5.0, 1.5, 2.0


class Part(StrEnum):
    """In the order in which they are trusted."""

    PAGE = "page"
    # The name and price that a listing shows are surer than any that a sub-page happens to hold.
    OFFER = "offer"
    SUB_PAGE = "sub_page"
    ENTRY = "entry"


@dataclass(slots=True)
class Subtree:
    """Its entries, its page and that page's sub-pages."""

    parts: list[tuple[Part, Draft]]
    # The chance that there is such a thing.
    sureness: float
    # What is known of its record before it is read: its addresses, its path and its template.
    frame: Record
    # The listings that show it, as candidates for its categories: the nearest first.
    shelves: list[Candidate] = field(default_factory=list)
    # By its address, what the variant's own page says.
    variant_pages: dict[str, Record] = field(default_factory=dict)
    # Its entries on a listing that shows it more than once, as it may for each variant.
    cards: list[Record] = field(default_factory=list)

    @property
    def face(self) -> Draft:
        return self.parts[0][1]


def read_subtree(subtree: Subtree, schema: Schema) -> Record:
    candidates = _competing(subtree)
    if subtree.shelves and "category" in schema.terms:
        own = [_as_a_category(one, subtree.face) for one in candidates.get("category", ())]
        candidates["category"] = [*own, subtree.shelves[0]]
    if schema.query:
        for one in _across_pages(subtree, schema, schema.query):
            candidates.setdefault(one.term, []).append(one)
    record = settle(subtree.face, candidates, subtree.sureness)
    record.attributes = _attributes(subtree)
    return record


def _as_a_category(found: Candidate, face: Draft) -> Candidate:
    brand = face.best("brand")
    is_brand = brand is not None and brand.key == found.key
    return replace(found, score=found.score + gain({"category_is_the_brand": is_brand}, TABLES))


def _competing(subtree: Subtree) -> dict[str, list[Candidate]]:
    """A page's own word stands where it has one, and the others fill its gaps or bear it out."""
    candidates: dict[str, list[Candidate]] = {}
    for place, (part, draft) in enumerate(subtree.parts):
        for term in _terms_of(part, draft):
            earlier = candidates.setdefault(term, [])
            if not place:
                earlier += draft.candidates[term]
                continue
            best = rank(earlier).winner
            behind = BEHIND_IN_PRICE if term == "price" else BEHIND
            most = max(best.score - behind, WEAK) if best else None
            for one in draft.candidates[term]:
                value = one.score + gain({f"on_its_{part}": 1}, TABLES)
                if most is not None and not (one.is_users and best and not best.is_users):
                    value = min(value, most)
                if value > 0:
                    earlier.append(replace(one, score=value, basis=_basis(draft, one)))
    return candidates


def _terms_of(part: Part, draft: Draft) -> Iterator[str]:
    for term in draft.candidates:
        is_offer = term == draft.title or QUALIFIED.get(term, term) == "price"
        if part in (Part.OFFER, Part.ENTRY):
            if is_offer == (part is Part.OFFER):
                yield term
        elif part is Part.PAGE or term not in PAGE_TERMS:
            yield term


def _basis(draft: Draft, candidate: Candidate) -> tuple[str, str] | None:
    head = draft.best(QUALIFIED.get(candidate.term, ""))
    return candidate.basis or ((head.term, head.key) if head else None)


def _attributes(subtree: Subtree) -> list[Attribute]:
    found = list(subtree.face.attributes)
    for _, draft in subtree.parts[1:]:
        labelled = {pair.name.casefold() for pair in found}
        found += [pair for pair in draft.attributes if pair.name.casefold() not in labelled]
    return found


def _across_pages(subtree: Subtree, schema: Schema, query: Query) -> list[Candidate]:
    """What the query finds in the joined tree and on no single page."""
    # These load all the finders, which joining needs for nothing else.
    from extraction.query.matching import Matcher
    from extraction.query.typed import ValueReader
    from extraction.sdom.queried import candidates_of

    known = {term for _, draft in subtree.parts for term in draft.candidates if draft.best(term)}
    if all(node.capture in known for node in query.nodes() if node.capture):
        return []
    matcher = Matcher(query, schema.lenient_tolerances, ValueReader(Conventions()), schema.terms)
    matches = matcher.best_matches(_joined_tree(subtree))
    match = min(matches, key=lambda one: len(one.missing), default=None)
    found = [one for one in candidates_of(schema, match) if one.term not in known] if match else []
    score(found, ("any",))
    return found


def _joined_tree(subtree: Subtree) -> Node:
    """What a page holds goes beneath the link to it, so that the link's words are its label."""
    entries = [draft for part, draft in subtree.parts if part is Part.OFFER][:1]
    pages = [draft for part, draft in subtree.parts if part in (Part.PAGE, Part.SUB_PAGE)]
    trees = [tree_of(draft.outline, draft.page) for draft in (*entries, *pages) if draft.outline]
    root = trees[0] if trees else Node("", "")
    for tree in trees[1:]:
        link = next((node for _, node in root.walk() if node.link == tree.page), root)
        link.children += tree.children
    return root
