"""Products from a listing's entries, free-text offers among them."""

from extraction.blocks.measures import element_of
from extraction.blocks.model import Entry, Listing, View
from extraction.html.element import Element
from extraction.records import Record
from extraction.schemas import Schema
from extraction.sdom.confidence import rate_listed
from extraction.sdom.crowded import labelled_parts
from extraction.sdom.listed.filling import put, put_parts
from extraction.sdom.product import read_entry
from extraction.sdom.product.terms import MONEY_TERMS
from extraction.sdom.splitting import VALUE_EDGES, Part
from extraction.visual.areas import Line

# The product readers know prices better than a label does: they see which are struck out.
PRICE_TERMS = frozenset({*MONEY_TERMS, "currency"})


def read_listing(view: View, listing: Listing, schema: Schema) -> list[Record]:
    records = []
    block = listing.element.xpath
    for entry in listing.entries:
        if record := read_entry(view, entry, schema):
            record.block = block
            _split_crowded_lines(view, entry, schema, record)
            records.append(record)
    rate_listed(records, labelled=False)
    return records


def _split_crowded_lines(view: View, entry: Entry, schema: Schema, record: Record) -> None:
    """Where the entry is free text, its labels overrule what was made of its look."""
    split = {
        line: found
        for line in entry.lines
        if not line.hidden and (found := labelled_parts(line.text, schema))
    }
    parts = [(part, _holder(line, part)) for line, found in split.items() for part in found]
    terms = {term.name for part, _ in parts if (term := schema.term_for(part.label))}
    is_crowded = any(len(found) > 1 or found[0].label_start for found in split.values())
    if not terms or not (is_crowded or "name" in terms):
        return
    labels = {part.label for part, _ in parts}
    record.attributes = [
        one for one in record.attributes if not any(label in one.name for label in labels)
    ]
    for name in (terms - PRICE_TERMS - {"name"}) & record.fields.keys():
        del record.fields[name], record.evidence[name]
    name_by_look, proof = record.fields.pop("name", None), record.evidence.pop("name", None)
    put_parts(view, record, schema, parts)
    if "name" not in record.fields and (lead := _unlabelled_lead(entry, split)):
        put(view, record, "name", lead[0], None, lead[1])
    if "name" not in record.fields and proof:
        record.fields["name"], record.evidence["name"] = name_by_look, proof


def _unlabelled_lead(entry: Entry, split: dict[Line, list[Part]]) -> tuple[str, Element] | None:
    """In "Brass rod H62 origin: Ningbo" the name is what comes before the first label."""
    name = entry.name or ""
    for line, parts in split.items():
        lead = line.text[: parts[0].label_start].strip(VALUE_EDGES)
        is_offer = len(parts) > 1 or line.runs[0].link is None
        if lead and is_offer and name.startswith(lead) and parts[0].label in name:
            return lead, line.element
    return None


def _holder(line: Line, part: Part) -> Element:
    runs = line.runs_between(part.start, part.end)
    return element_of(runs) if runs else line.element
