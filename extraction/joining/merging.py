"""Making one record of what several pages say."""

from collections.abc import Sequence
from dataclasses import replace

from extraction.records import Record
from extraction.schemas import Schema

# Each group's other terms qualify its first, so they come only from pages that agree on that one.
QUALIFIERS = {
    "price": (
        *("currency", "regular_price", "net_price", "price_max"),
        *("unit", "tax_included", "price_tiers"),
    ),
    "availability": ("stock_quantity",),
    "rating": ("review_count",),
}
QUALIFIED = {term: head for head, terms in QUALIFIERS.items() for term in terms}
# The share of the remaining doubt that goes when a second page shows the same price.
CORROBORATION = 0.5


def merge(parts: Sequence[Record]) -> Record:
    """Each value comes from the first part that has it, with that part's evidence."""
    first = parts[0]
    record = replace(first, fields={}, attributes=list(first.attributes), evidence={})
    for part in parts:
        for term in _new_terms(record, part):
            record.fields[term] = part.fields[term]
            if term in part.evidence:
                record.evidence[term] = part.evidence[term]
    for part in parts[1:]:
        labelled = {pair.name.casefold() for pair in record.attributes}
        record.attributes += [one for one in part.attributes if one.name.casefold() not in labelled]
    agreeing = (part for part in parts if _agree("price", record, part))
    pages = {proof.page for part in agreeing if (proof := part.evidence.get("price"))}
    if len(pages) > 1:
        record.confidence += (1 - record.confidence) * CORROBORATION
    return record


def offer_of(entry: Record, schema: Schema) -> Record:
    """An entry with only its title and its price."""
    kept = {"price", *QUALIFIERS["price"], schema.title and schema.title.name}
    fields = {term: value for term, value in entry.fields.items() if term in kept}
    return replace(entry, fields=fields, attributes=[])


def _new_terms(record: Record, part: Record) -> list[str]:
    terms = [term for term in part.fields if term not in record.fields]
    if "price" in terms and "currency" in record.fields:
        # A currency shown beside no price says nothing about a price found elsewhere.
        del record.fields["currency"]
        record.evidence.pop("currency", None)
        return _new_terms(record, part)
    return [term for term in terms if _may_qualify(term, record, part)]


def _may_qualify(term: str, record: Record, part: Record) -> bool:
    head = QUALIFIED.get(term)
    if head is None or head not in record.fields:
        return True
    if term == "currency":
        return False
    return _agree(head, record, part) or (head not in part.fields and term != "regular_price")


def _agree(term: str, one: Record, other: Record) -> bool:
    return term in one.fields and one.fields[term] == other.fields.get(term)
