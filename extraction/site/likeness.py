"""Whether two records are of one thing. Sharing a name, or a code, is never enough."""

import re
from dataclasses import replace

from extraction.records import Record
from extraction.site.pages import Site

# One thing shows these differently from page to page.
VARYING_TERMS = frozenset(
    {"url", "image", "images", "description", "category", "categories", "variants"}
)
DESCRIPTION_COMPARED = 200
# A listing cuts no name shorter than this.
SHORTEST_NAME = 20
SIZING = re.compile(r"[-_/]\d{2,4}x\d{0,4}(?=[./])|[?&](?:w|h|width|height|v)=\d+")


def likeness(site: Site, record: Record) -> int:
    """A digest that records of one thing share, as may others."""
    if name := site.name_of(record):
        price = None if "price" in site.schema.corrected_terms else record.fields.get("price")
        return hash((name[:SHORTEST_NAME], price))
    return hash((repr(record.fields), *record.attributes))


def is_same_thing(site: Site, one: Record, other: Record, have_pages: bool) -> bool:
    """For records of equal likeness. `have_pages` says that each has an address of its own."""
    one, other = _with_whole_name(site, one, other), _with_whole_name(site, other, one)
    one, other = _less_corrected(one, other), _less_corrected(other, one)
    if _disagree(one, other) or (have_pages and _are_described_apart(one, other)):
        return False
    if _codes(site, one).items() & _codes(site, other).items():
        return True
    if not have_pages:
        # Without a price or a code, all that they share may be a common name.
        return "price" in one.fields | other.fields or _plain(one) == _plain(other)
    # Two addresses with no code between them need a picture or a description in common.
    if "image" in one.fields and "image" in other.fields:
        return picture_of(one) == picture_of(other)
    return "description" in one.fields and "description" in other.fields


def _less_corrected(record: Record, other: Record) -> Record:
    """What the user has corrected on one page may still be wrong on another."""
    terms = {term for term, proof in other.evidence.items() if proof.is_users}
    terms |= {"regular_price", "net_price"} if "price" in terms else set()
    return replace(record, fields={k: v for k, v in record.fields.items() if k not in terms})


def _with_whole_name(site: Site, record: Record, other: Record) -> Record:
    """A name that is cut short is the one that it begins."""
    title = site.schema.title.name if site.schema.title else ""
    is_cut = str(record.fields.get(title)).endswith(("...", "…"))
    if is_cut and site.name_of(other).startswith(site.name_of(record)):
        return replace(record, fields=record.fields | {title: other.fields[title]})
    return record


def picture_of(record: Record) -> str:
    """The address of the record's image, the same for each size in which a shop serves it."""
    return SIZING.sub("", str(record.fields.get("image", "")))


def is_other_offer(site: Site, one: Record, other: Record) -> bool:
    """Whether two records that share a link are of different things all the same."""
    codes, other_codes = _codes(site, one), _codes(site, other)
    if any(other_codes.get(term, code) != code for term, code in codes.items()):
        return True
    name, other_name = site.name_of(one), site.name_of(other)
    if name in other_name or other_name in name:
        prices = {one.fields.get("price"), other.fields.get("price")} - {None}
        return len(prices) > 1
    return True


def _disagree(one: Record, other: Record) -> bool:
    theirs = _plain(other)
    if any(theirs.get(term, value) != value for term, value in _plain(one).items()):
        return True
    ours = {pair.name: set(pair.value.split()) for pair in one.attributes}
    shown = {pair.name: set(pair.value.split()) for pair in other.attributes}
    # A card may run a value together with the badge beside it.
    return any(
        not (words <= ours[name] or ours[name] <= words)
        for name, words in shown.items()
        if name in ours
    )


def _are_described_apart(one: Record, other: Record) -> bool:
    """A quick view cuts the description short, but does not word it anew."""
    texts = (str(each.fields.get("description", "")).rstrip(".… ") for each in (one, other))
    shorter, longer = sorted(texts, key=len)
    return shorter[:DESCRIPTION_COMPARED] not in longer


def _plain(record: Record) -> dict[str, object]:
    return {term: value for term, value in record.fields.items() if term not in VARYING_TERMS}


def _codes(site: Site, record: Record) -> dict[str, str]:
    names = (term.name for term in site.schema.identity if not term.title)
    return {name: str(record.fields[name]) for name in names if name in record.fields}
