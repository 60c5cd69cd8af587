"""The selectors by which a user overrules single fields on one site."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from extraction.blocks.measures import line_at
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.schemas import Override, Schema, Term
from extraction.sdom.candidate import Candidate
from extraction.sdom.finders.values import in_text, linked_value
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope

# An element, and the text or attribute of it that is selected, if any.
Selected = tuple[Element, str | None]


def overrides_for(schema: Schema, url: str | None) -> list[Override]:
    """One for each term at most. A page with no address, such as a saved one, tries them all."""
    host = urlsplit(url or "").hostname
    chosen: dict[str, Override] = {}
    for one in sorted(schema.overrides, key=lambda one: one.site == "*"):
        if host is None or one.fits(host):
            chosen.setdefault(one.term, one)
    return list(chosen.values())


def find_overridden(scope: Scope) -> Iterator[Candidate]:
    """Each selector's first match in the scope, or all of them as one value where it repeats."""
    page, schema = scope.page, scope.schema
    if not schema.overrides or not page.lines:
        return
    if schema.fingerprint not in page.selected:
        page.selected[schema.fingerprint] = _select(page.document, schema)
    own = None if scope.kind == PAGE else set(scope.elements)
    for name, matches in page.selected[schema.fingerprint].items():
        term = schema.terms[name]
        inside = [match for match in matches if own is None or match[0] in own]
        found = [one for element, text in inside if (one := in_element(scope, term, element, text))]
        if found:
            if term.repeated:
                found[0].value = [item for one in found for item in one.value]
            found[0].method, found[0].features = "override", {"chosen_by_the_user": 1}
            yield found[0]


def _select(document: Document, schema: Schema) -> dict[str, list[Selected]]:
    overrides = overrides_for(schema, document.url)
    if not overrides:
        return {}
    from parsel import Selector

    from extraction.html.xml import to_lxml

    root, elements = to_lxml(document)
    page = Selector(root=root, type="html")
    return {one.term: list(_matches(page, elements, one)) for one in overrides}


def _matches(page: Any, elements: dict[Any, Element], override: Override) -> Iterator[Selected]:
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


def in_element(scope: Scope, term: Term, element: Element, text: str | None) -> Candidate | None:
    """The term's value in an element that the user has pointed at, or in a text of it."""
    layout, attrs = scope.page.layout, element.attrs
    shown = text if text is not None else layout.text(element) or attrs.get("content", "")
    found = None if term.type == "url" else in_text(scope, term, shown, element)
    if found is None:
        value = linked_value(scope, term, element)
        if term.type == "url":
            written = (attrs.get("href") or attrs.get("src") if text is None else None) or shown
            value = scope.page.document.resolve(written) if written else None
        if value is None:
            return None
        found = Candidate(term.name, [value] if term.repeated else value, shown or value, element)
    found.line = line_at(layout, element).index
    return found
