"""Filling a product's record: each value becomes a field, with its evidence."""

from collections.abc import Iterable

from extraction.blocks.model import View
from extraction.html.element import Element
from extraction.records import Attribute, Evidence, Record
from extraction.schemas import Schema, load_schema
from extraction.sdom.product import type_term
from extraction.sdom.splitting import Part


def put(
    view: View,
    record: Record,
    term: str,
    text: str,
    label: str | None,
    element: Element,
    note: str = "",
) -> None:
    """Type the text as the term's value, and add what that gives and the record lacks.

    `note` is what else the page says of the value, such as its unit.
    """
    # The terms that a schema adds to `product` have readers of their own.
    if term in record.fields or term not in load_schema("product").terms:
        return
    fields = type_term(term, text, f"{label or ''} {note}".strip(), view.prices.conventions)
    if not fields:
        return
    proof = evidence(view, text, label, element)
    for name, value in fields.items():
        # A price and its currency come from one place.
        if name not in record.fields or (term == "price" and name == "currency"):
            record.fields[name], record.evidence[name] = value, proof


def put_parts(
    view: View, record: Record, schema: Schema, parts: Iterable[tuple[Part, Element]]
) -> None:
    """Add the labelled parts of a crowded text."""
    for part, element in parts:
        if part.value:
            record.attributes.append(Attribute(part.label, part.value))
            if term := schema.term_for(part.label):
                put(view, record, term.name, part.value, part.label, element)


def put_address(view: View, record: Record, term: str, address: str, element: Element) -> None:
    record.fields[term] = address
    record.evidence[term] = evidence(view, address, None, element)


def evidence(view: View, text: str, label: str | None, element: Element) -> Evidence:
    page = view.layout.document.url
    return Evidence(text=text, label=label or None, page=page, xpath=element.xpath, method="visual")
