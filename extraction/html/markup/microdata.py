"""Microdata and RDFa, which differ only in the names of their attributes."""

from itertools import zip_longest

from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.markup.items import Item, Value, short_name

VALUE_ATTRIBUTES = {
    **dict.fromkeys(("link", "a"), "href"),
    **dict.fromkeys(("img", "source"), "src"),
    **dict.fromkeys(("data", "meter", "input"), "value"),
    "time": "datetime",
}
SCOPES = frozenset({"itemscope", "itemtype", "typeof"})
MARKS = SCOPES | {"itemprop", "property"}
# These are names even when they are written as links.
TEXT_PROPERTIES = frozenset({"name", "brand", "manufacturer", "category", "sku"})
# A value of more elements than this is a part of the page, marked up by mistake.
MAX_VALUE_ELEMENTS = 200
WORD_BREAKS = frozenset({"br", "p", "div", "li", "td", "h1", "h2", "h3", "h4"})
# The type of the item that gathers properties which stand in no item.
LOOSE = "loose"


def read_microdata(document: Document) -> list[Item]:
    """The outermost items, and last the properties that stand outside any."""
    marked = document.having(*MARKS)
    loose = Item(frozenset({LOOSE}), document.root)
    outermost, open_items = [], [loose]
    referrers = {one: _new_item(one) for one in marked if "itemref" in one.attrs}
    referred = _referred(document, referrers)
    for element, following in zip_longest(marked, marked[1:]):
        attrs = element.attrs
        while element not in open_items[-1].element:
            open_items.pop()
        holder = open_items[-1]
        stated = attrs.get("itemprop") or ("" if holder is loose else attrs.get("property", ""))
        names = [short_name(name) for name in stated.split()]
        if holder is loose and referred:
            holders = (referred.get(one) for one in (element, *element.ancestors()))
            holder = next(filter(None, holders), loose)
        # A property that holds no others is a value, whatever type it is given.
        has_properties = "itemref" in attrs or (following is not None and following in element)
        if SCOPES.isdisjoint(attrs) or (names and not has_properties):
            _add_values(holder, names, element)
            continue
        open_items.append(item := referrers.get(element) or _new_item(element))
        for name in names:
            holder.add(name, item)
        if not names:
            outermost.append(item)
    return [*outermost, loose] if loose.properties else outermost


def _new_item(element: Element) -> Item:
    types = (element.attrs.get("itemtype") or element.attrs.get("typeof", "")).split()
    return Item(frozenset(map(short_name, types)), element)


def _referred(document: Document, referrers: dict[Element, Item]) -> dict[Element, Item]:
    """The elements that an `itemref` names, each with the item whose properties it holds."""
    by_id = {key: item for one, item in referrers.items() for key in one.attrs["itemref"].split()}
    found = {}
    for element in document.elements if by_id else ():
        if item := by_id.get(element.attrs.get("id", "")):
            found[element] = item
    return found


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
