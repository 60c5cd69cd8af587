"""The one shape that all kinds of markup are read into."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.html.element import Element

ADDRESSES = frozenset({"image", "logo", "photo", "thumbnail", "url", "sameas"})
ADDRESS_NAMES = ("contenturl", "url", "image", "thumbnailurl")


class Value(NamedTuple):
    """A stated value, and the element whose text or attribute states it."""

    text: str
    element: Element


@dataclass(slots=True, eq=False)
class Item:
    """A thing in schema.org's terms. Types and property names are in lower case."""

    types: frozenset[str]
    element: Element
    properties: dict[str, list[Value | Item]] = field(default_factory=dict)
    # Whether it is the variant or offer that the page's address names.
    is_chosen: bool = False

    def add(self, name: str, value: Value | Item) -> None:
        self.properties.setdefault(name, []).append(value)

    def items(self, *names: str) -> list[Item]:
        return [one for one in self._under(names) if isinstance(one, Item)]

    def value(self, *names: str) -> Value | None:
        """The first value under the names."""
        for name in names:
            if name in self.properties and (found := self.values(name)):
                return found[0]
        return None

    def values(self, name: str) -> list[Value]:
        """An item stands for its own name, as a brand does; a picture, for its address."""
        found = []
        for one in self.properties.get(name, ()):
            if isinstance(one, Item):
                inner = one._under(ADDRESS_NAMES if name in ADDRESSES else ("name",))
                found += [each for each in inner if isinstance(each, Value)][:1]
            else:
                found.append(one)
        return found

    def _under(self, names: tuple[str, ...]) -> Iterator[Value | Item]:
        for name in names:
            yield from self.properties.get(name, ())


def short_name(name: str) -> str:
    """`https://schema.org/Offer` and `schema:Offer` are both `offer`."""
    return name.rstrip("/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2].lower()
