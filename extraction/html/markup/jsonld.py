"""JSON-LD, each block on its own so that a broken one costs nothing."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.markup.items import Item, Value, short_name
from extraction.html.markup.literals import decode_literal

WRAPPING = re.compile(r"^\s*(?://|/\*)?\s*(?:<!--|<!\[CDATA\[)\s*(?:\*/)?")
WRAPPERS = frozenset({"@value", "@list", "@set"})


def read_json_ld(document: Document) -> list[Item]:
    """The outermost items of every block that can be read. One may refer to another by `@id`."""
    graph = _Graph()
    blocks = []
    for script in document.all("script"):
        if "ld+json" in script.attrs.get("type", "").lower():
            source = WRAPPING.sub("", script.own_text).strip()
            blocks.append(graph.read({"@graph": decode_literal(source)}, script))
    graph.link()
    outermost = []
    for block in blocks:
        for item in block.items("@graph"):
            outermost += item.items("@graph") or [item]
    return outermost


class _Graph:
    """The items of a page's blocks by their `@id`, and the references to them."""

    def __init__(self) -> None:
        self.named: dict[str, Item] = {}
        self.references: list[tuple[Item, str, str]] = []

    def read(self, data: dict[str, Any], script: Element) -> Item:
        root = Item(_types(data), script)
        waiting = [(root, data)]
        while waiting:
            item, source = waiting.pop()
            if isinstance(identifier := source.get("@id"), str):
                self.named.setdefault(identifier, item)
            for name, one in _members(source):
                if isinstance(one, str) and one.strip():
                    item.add(name, stated(unescape(one), script))
                elif isinstance(one, dict) and "@id" in one and one.keys() <= {"@id", "@type"}:
                    self.references.append((item, name, str(one["@id"])))
                elif isinstance(one, dict):
                    item.add(name, inner := Item(_types(one), script))
                    waiting.append((inner, one))
        return root

    def link(self) -> None:
        """An `@id` that names nothing on the page is a value, as that of `InStock` is."""
        for item, name, identifier in self.references:
            item.add(name, self.named.get(identifier) or stated(identifier, item.element))


def stated(text: str, script: Element) -> Value:
    """JSON can spell half a character, which no store or feed could encode."""
    return Value(" ".join(text.encode(errors="ignore").decode().split()), script)


def _members(source: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in source.items():
        name = short_name(key)
        waiting = [value]
        while waiting:
            one = waiting.pop()
            if isinstance(one, list):
                waiting += reversed(one)
            elif isinstance(one, dict) and (wrapper := WRAPPERS.intersection(one)):
                waiting.append(one[min(wrapper)])
            else:
                yield name, str(one).lower() if isinstance(one, bool) else one


def _types(source: dict[str, Any]) -> frozenset[str]:
    written = source.get("@type")
    names = written if isinstance(written, list) else [written]
    return frozenset(short_name(name) for name in names if isinstance(name, str))
