"""Building the tree that a browser would, within the limits."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from extraction.errors import ExtractionError
from extraction.html.decoding import decode
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.limits import DEFAULT_LIMITS, Limits, enforce

# The parser's time grows with the square of the nesting. This many open tags cost it 0.1 s.
AFFORDABLE_OPEN_TAGS = 10_000
TAG = re.compile(
    r"<(?: !--.*?(?:-->|\Z) | (script|style)\b.*?(?:</\1|\Z) | (/?)([a-z][^\s/<>]*) )",
    re.I | re.S | re.X,
)
NEVER_LEFT_OPEN = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source"}
    | {"track", "wbr", "p", "li", "dt", "dd", "tr", "td", "th", "option"}
)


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
    source = html.removeprefix("\ufeff") if isinstance(html, str) else decode(bytes(html), encoding)
    if source.count("<") > AFFORDABLE_OPEN_TAGS:
        _refuse_before_parsing(source, limits)
    return _build(source, url, limits)


def _refuse_before_parsing(source: str, limits: Limits) -> None:
    """Count tags, so that a page far past a limit costs neither the parser's time nor memory."""
    left_open: Counter[str] = Counter()
    elements = depth = 0
    suspect_depth = limits.nesting + AFFORDABLE_OPEN_TAGS
    for tag in TAG.finditer(source):
        name = (tag[3] or "").lower()
        if not tag[2]:
            elements += 1
            enforce(limits, "elements", elements)
        if not name or name in NEVER_LEFT_OPEN:
            continue
        step = -min(1, left_open[name]) if tag[2] else 1
        left_open[name] += step
        depth += step
        if depth > suspect_depth:
            # Browsers close many tags unasked, so only the tree so far can tell.
            _build(source[: tag.start()], None, limits)
            suspect_depth *= 2


def _build(source: str, url: str | None, limits: Limits) -> Document:
    parser = LexborHTMLParser(source)
    top = parser.root
    assert top is not None  # The parser supplies `<html>` to any input.
    parent = Element("html", _attributes(top), None, 0)
    elements, by_tag, by_node_id = [parent], {"html": [parent]}, {top.mem_id: parent}
    resume: list[LexborNode | None] = []
    node = top.first_child
    while True:
        if node is None:
            parent.end = len(elements)
            if parent.parent is None:
                break
            node, parent = resume.pop(), parent.parent
            continue
        tag = node.tag or "-"
        if tag[0] == "-":
            if tag == "-text":
                parent.content.append(node.text_content or "")
            node = node.next
            continue
        element = Element(tag, _attributes(node), parent, len(elements))
        parent.children.append(element)
        parent.content.append(element)
        elements.append(element)
        by_tag.setdefault(tag, []).append(element)
        by_node_id[node.mem_id] = element
        resume.append(node.next)
        if len(resume) > limits.nesting or element.index >= limits.elements:
            enforce(limits, "nesting", len(resume))
            enforce(limits, "elements", len(elements))
        node, parent = node.first_child, element
    return Document(url, source, elements, by_tag, limits, parser, by_node_id)


def _attributes(node: LexborNode) -> dict[str, str]:
    attrs = node.attributes
    if None in attrs.values():
        return {name: value or "" for name, value in attrs.items()}
    return attrs  # type: ignore[return-value]  # No value is None.
