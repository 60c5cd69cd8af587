"""The selectors by which a user overrules single fields on one site."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from extraction.blocks.measures import line_at
from extraction.html.element import Element
from extraction.records import Record
from extraction.schemas import Override, Schema, Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.links import linked_value
from extraction.sdom.described.page.sheet import Sheet


def overrides_for(schema: Schema, url: str | None) -> list[Override]:
    """One for each term at most. A page with no address, such as a saved one, tries them all."""
    host = urlsplit(url or "").hostname
    chosen: dict[str, Override] = {}
    for one in sorted(schema.overrides, key=lambda one: one.site == "*"):
        if host is None or one.site == "*" or f".{host}".endswith(f".{one.site}"):
            chosen.setdefault(one.term, one)
    return list(chosen.values())


def overridden(sheet: Sheet, schema: Schema) -> list[Candidate]:
    """A candidate for each match of each selector, in page order."""
    overrides = overrides_for(schema, sheet.document.url)
    if not overrides or not sheet.layout.runs:
        return []
    from parsel import Selector

    from extraction.html.xml import to_lxml

    root, elements = to_lxml(sheet.document)
    page = Selector(root=root, type="html")
    return [
        found
        for override in overrides
        for element, text in _matches(page, elements, override)
        if (found := _candidate(sheet, schema.terms[override.term], element, text))
    ]


def merge_repeated(candidates: list[Candidate]) -> list[Candidate]:
    """One record's candidates, with all of a selector's matches as one value where it repeats."""
    merged = []
    firsts: dict[str, Candidate] = {}
    for one in candidates:
        if one.source is not Signal.OVERRIDDEN:
            merged.append(one)
        elif one.term.name not in firsts:
            firsts[one.term.name] = replace(one)
        elif one.term.repeated:
            firsts[one.term.name].value = [*firsts[one.term.name].value, *one.value]
    return [*merged, *firsts.values()]


def unmatched(schema: Schema, url: str | None, records: list[Record]) -> list[str]:
    """A warning for each selector that gave none of the page's records a value."""
    used = {
        name
        for record in records
        for name, proof in record.evidence.items()
        if proof.method == "override"
    }
    # A selector that was written for a record's own page misses on lists, so say which this is.
    where = "" if any(record.url == url for record in records) else " on a list"
    return [
        f"the override of '{one.term}' for {one.site} ({one.selector}) matched no value{where}"
        for one in overrides_for(schema, url)
        if records and one.term not in used
    ]


def _matches(
    page: Any, elements: dict[Any, Element], override: Override
) -> Iterator[tuple[Element, str | None]]:
    """Each element that is selected, with the text or attribute of it that is, if any."""
    from parsel.csstranslator import css2xpath

    path = css2xpath(override.selector) if override.language == "css" else override.selector
    # Not through the selector itself, which forgets the element that a text came from.
    found = page.root.xpath(path, namespaces=page.namespaces)
    for one in found if isinstance(found, list) else [str(found)]:
        if not isinstance(one, str):
            yield elements.get(one, elements[page.root]), None
            continue
        parent = one.getparent() if hasattr(one, "getparent") else None
        if parent is not None and getattr(one, "is_tail", False):
            parent = parent.getparent()
        yield elements.get(parent, elements[page.root]), " ".join(one.split())


def _candidate(sheet: Sheet, term: Term, element: Element, text: str | None) -> Candidate | None:
    layout = sheet.layout
    shown = text if text is not None else layout.text(element) or element.attrs.get("content", "")
    value = _value(sheet, term, element, shown, is_whole=text is None)
    if value is None:
        return None
    return Candidate(
        term=term,
        value=[value] if term.repeated else value,
        shown=shown or str(value),
        element=element,
        line=line_at(layout, element).index,
        signals=[Signal.OVERRIDDEN],
        currency=sheet.currency_of(term, shown),
        link=element.closest("a"),
    )


def _value(sheet: Sheet, term: Term, element: Element, shown: str, is_whole: bool) -> Any:
    if term.type == "url":
        address = element.attrs.get("href") or element.attrs.get("src") if is_whole else None
        return sheet.document.resolve(address or shown) if address or shown else None
    found = sheet.reader.read(term, shown, expected=True)
    return found.value if found else linked_value(sheet, term, element)
