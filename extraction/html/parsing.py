"""Building the tree that a browser would, within the limits."""

from collections import defaultdict
from operator import attrgetter
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from extraction.errors import ExtractionError
from extraction.html.decoding import decode, encoding_of, is_encoding
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.forecast import checkpoints, enforce_attributes
from extraction.html.loading import place_streamed_parts, turn_scripts_on
from extraction.html.shadows import attach_shadow_roots
from extraction.limits import DEFAULT_LIMITS, Limits, enforce


def parse(
    html: bytes | str,
    url: str | None = None,
    encoding: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Document:
    """Parse a page, or raise `LimitError`."""
    if not isinstance(html, bytes | bytearray | str):
        raise ExtractionError(f"a page is bytes or str, not {type(html).__name__}")
    enforce(limits, "page_bytes", len(html))
    if isinstance(html, str):
        source = html.removeprefix("\ufeff")
        encoding = encoding if encoding and is_encoding(encoding) else "utf-8"
    else:
        encoding = encoding_of(bytes(html), encoding)
        source = decode(bytes(html), encoding)
    enforce_attributes(source, limits)
    for place in checkpoints(source, limits):
        _weigh(_lexbor_tree(source[:place]), limits)
    document = _build(source, url, limits)
    document.encoding = encoding
    return document


def _lexbor_tree(source: str, *, scripting: bool = False, part: bool = False) -> LexborHTMLParser:
    try:
        return LexborHTMLParser(source, is_fragment=part, scripting=scripting)
    except SelectolaxError:
        raise ExtractionError("the parser ran out of memory on the page") from None


def _weigh(parser: LexborHTMLParser, limits: Limits) -> None:
    """Refuse a page's beginning by its size, or by the depth at which it breaks off."""
    elements = parser.css("*")
    enforce(limits, "elements", len(elements))
    depth, node = 0, elements[-1].parent
    while node is not None and node.parent is not None:
        depth, node = depth + 1, node.parent
    enforce(limits, "nesting", depth)


def _build(source: str, url: str | None, limits: Limits) -> Document:
    parser = _lexbor_tree(source, scripting=True)
    top = parser.root
    assert top is not None  # The parser supplies `<html>` to any input.
    place_streamed_parts(parser)
    attach_shadow_roots(parser)
    turn_scripts_on(parser)
    parent = Element("html", _filled(top.attributes), None, 0)
    elements, nodes, by_tag = [parent], [top], defaultdict(list, html=[parent])
    count, depth, deepest, most = 1, 0, limits.nesting, limits.elements
    node = top.first_child
    while True:
        if node is None:
            parent.end = count
            if parent.parent is None:
                break
            node, parent, depth = nodes[parent.index].next, parent.parent, depth - 1
            continue
        text = node.text_content
        if text is not None:
            parent.content.append(text)
            node = node.next
            continue
        tag = node.tag or "-"
        if tag[0] == "-":
            node = node.next
            continue
        attrs: Any = node.attributes
        if None in attrs.values():
            attrs = _filled(attrs)
        element = Element(tag, attrs, parent, count)
        parent.children.append(element)
        parent.content.append(element)
        elements.append(element)
        nodes.append(node)
        by_tag[tag].append(element)
        count, depth = count + 1, depth + 1
        if depth > deepest or count > most:
            enforce(limits, "nesting", depth)
            enforce(limits, "elements", count)
        node, parent = _unscripted(node) if tag == "noscript" else node.first_child, element
    enforce(limits, "attributes", max(map(len, map(attrgetter("attrs"), elements))))
    return Document(url, source, elements, dict(by_tag), limits, nodes)


def _unscripted(noscript: LexborNode) -> LexborNode | None:
    """To a browser `<noscript>` holds mere text, but its pictures and links are of use."""
    inside = noscript.first_child
    if inside is None or inside.next is not None or not inside.is_text_node:
        return inside
    return _lexbor_tree(inside.text_content or "", part=True).root


def _filled(attrs: dict[str, str | None]) -> dict[str, str]:
    return {name: value or "" for name, value in attrs.items()}
