"""Microdata and RDFa, which differ only in the names of their attributes."""

from collections.abc import Iterator

from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.markup.items import Item, Value, short_name

VALUE_ATTRIBUTES = {
    **dict.fromkeys(("link", "a"), "href"),
    **dict.fromkeys(("img", "source"), "src"),
    **dict.fromkeys(("data", "meter", "input"), "value"),
}
# These are names even when they are written as links.
TEXT_PROPERTIES = frozenset({"name", "brand", "manufacturer", "category", "sku"})
# A value of more elements than this is a part of the page, marked up by mistake.
MAX_VALUE_ELEMENTS = 200
WORD_BREAKS = frozenset({"br", "p", "div", "li", "td", "h1", "h2", "h3", "h4"})
# The type of the item that gathers properties which stand in no item.
LOOSE = "loose"


def read_microdata(document: Document) -> Iterator[Item]:
    """The outermost items, and last the properties that stand outside any."""
    loose = Item(frozenset({LOOSE}), document.root)
    open_items = [loose]
    for element in document.elements:
        attrs = element.attrs
        if not attrs or not (
            "itemprop" in attrs or "itemtype" in attrs or "typeof" in attrs or "property" in attrs
        ):
            continue
        while element not in open_items[-1].element:
            open_items.pop()
        holder = open_items[-1]
        stated = attrs.get("itemprop") or ("" if holder is loose else attrs.get("property", ""))
        names = [short_name(name) for name in stated.split()]
        if "itemscope" in attrs or "itemtype" in attrs or "typeof" in attrs:
            types = (attrs.get("itemtype") or attrs.get("typeof", "")).split()
            open_items.append(item := Item(frozenset(map(short_name, types)), element))
            for name in names:
                holder.add(name, item)
            if not names:
                yield item
        else:
            _add_values(holder, names, element)
    if loose.properties:
        yield loose


def _add_values(item: Item, names: list[str], element: Element) -> None:
    for name in names:
        text = element.attrs.get("content") or element.attrs.get("resource")
        if not text and not (name in TEXT_PROPERTIES and element.tag == "a"):
            text = element.attrs.get(VALUE_ATTRIBUTES.get(element.tag, "content"))
        if text := " ".join((text or _source_text(element)).split()):
            item.add(name, Value(text, element))


def _source_text(element: Element) -> str:
    if element.end - element.index > MAX_VALUE_ELEMENTS:
        return ""
    parts = []
    waiting = element.content[::-1]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str):
            parts.append(part)
        elif part.tag not in ("script", "style"):
            gap = [" "] if part.tag in WORD_BREAKS else []
            waiting += [*gap, *reversed(part.content), *gap]
    return "".join(parts)
