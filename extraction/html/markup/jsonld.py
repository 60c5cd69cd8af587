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


def read_json_ld(document: Document) -> Iterator[Item]:
    """The outermost items of every block that can be read."""
    for script in document.all("script"):
        if "ld+json" in script.attrs.get("type", "").lower():
            source = WRAPPING.sub("", script.own_text).strip()
            data = decode_literal(source)
            holder = to_item({"@graph": data}, script)
            for item in holder.items("@graph"):
                yield from item.items("@graph") or [item]


def to_item(data: dict[str, Any], script: Element) -> Item:
    """A JSON object as an item, with references by `@id` replaced by what they name."""
    root = Item(_types(data), script)
    named: dict[str, Item] = {}
    references: list[tuple[Item, str, str]] = []
    waiting = [(root, data)]
    while waiting:
        item, source = waiting.pop()
        if isinstance(identifier := source.get("@id"), str):
            named.setdefault(identifier, item)
        for name, one in _members(source):
            if isinstance(one, str) and one.strip():
                item.add(name, stated(unescape(one), script))
            elif isinstance(one, dict) and one.keys() == {"@id"}:
                references.append((item, name, str(one["@id"])))
            elif isinstance(one, dict):
                item.add(name, inner := Item(_types(one), script))
                waiting.append((inner, one))
    for item, name, identifier in references:
        item.add(name, named.get(identifier) or stated(identifier, script))
    return root


def stated(text: str, script: Element) -> Value:
    """JSON can spell half a character, which no store or feed could encode."""
    return Value(" ".join(text.encode(errors="ignore").decode().split()), script)


def _members(source: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in source.items():
        for one in value if isinstance(value, list) else [value]:
            one = one.get("@value", one) if isinstance(one, dict) else one
            yield short_name(key), str(one).lower() if isinstance(one, bool) else one


def _types(source: dict[str, Any]) -> frozenset[str]:
    written = source.get("@type")
    names = written if isinstance(written, list) else [written]
    return frozenset(short_name(name) for name in names if isinstance(name, str))
