"""The page as an lxml tree, for users' own CSS and XPath selectors."""

import re
from typing import Any

from lxml import etree, html

from extraction.html.document import Document
from extraction.html.element import Element, is_plain_name

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_lxml(document: Document) -> tuple[Any, dict[Any, Element]]:
    """The root of a copy of the tree, and the element that each of its nodes stands for."""
    # Copied, not parsed again: lxml's parser builds another tree than a browser on some pages.
    copies = [html.Element("html", _attributes(document.root))]
    for element in document.elements[1:]:
        assert element.parent is not None
        tag = element.tag if is_plain_name(element.tag) else "unknown"
        copies.append(etree.SubElement(copies[element.parent.index], tag, _attributes(element)))
    for element, copy in zip(document.elements, copies, strict=True):
        previous = None
        for part in element.content:
            if not isinstance(part, str):
                previous = copies[part.index]
            elif previous is None:
                copy.text = (copy.text or "") + NOT_XML.sub(" ", part)
            else:
                previous.tail = (previous.tail or "") + NOT_XML.sub(" ", part)
    return copies[0], dict(zip(copies, document.elements, strict=True))


def _attributes(element: Element) -> dict[str, str]:
    return {
        name: NOT_XML.sub(" ", value)
        for name, value in element.attrs.items()
        if is_plain_name(name.replace("_", "-"))
    }
