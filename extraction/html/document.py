"""A parsed page, with the look-ups that later stages share."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from selectolax.lexbor import LexborNode

from extraction.html.element import Element
from extraction.html.urls import resolve
from extraction.limits import Limits

_index = attrgetter("index")
# Most elements have no other attributes.
USUAL = frozenset({"class", "id", "href", "src", "alt", "title"})


@dataclass(eq=False)
class Document:
    """The tree that a browser would build. `elements` is in document order."""

    url: str | None
    source: str
    elements: list[Element]
    by_tag: dict[str, list[Element]]
    limits: Limits
    # The parser's own node for each element.
    nodes: list[LexborNode] = field(repr=False)
    warnings: list[str] = field(default_factory=list)
    # A label of the encoding in which its links' queries are sent.
    encoding: str = "utf-8"
    _having: dict[tuple[str, ...], list[Element]] = field(default_factory=dict, repr=False)

    @property
    def root(self) -> Element:
        return self.elements[0]

    @cached_property
    def body(self) -> Element:
        return self.first("body") or self.first("frameset") or self.root

    @cached_property
    def title(self) -> str:
        """The text of `<title>`."""
        title = self.first("title")
        return " ".join(title.own_text.split()) if title else ""

    @cached_property
    def language(self) -> str | None:
        """The declared language tag, such as `de-CH`."""
        attrs = self.root.attrs
        declared = attrs.get("lang") or attrs.get("xml:lang") or self.meta.get("content-language")
        return (declared or "").strip() or None

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content under each `<meta>` name, property or http-equiv, in lower case."""
        found: dict[str, str] = {}
        for element in self.all("meta"):
            attrs = element.attrs
            if name := attrs.get("property") or attrs.get("name") or attrs.get("http-equiv"):
                found.setdefault(name.lower(), attrs.get("content", ""))
        return found

    @cached_property
    def base_url(self) -> str | None:
        """What relative addresses start from: `<base>`, or else the page's own address."""
        hrefs = (base.attrs["href"] for base in self.all("base") if "href" in base.attrs)
        return resolve(self.url, next(hrefs, "")) or self.url

    def resolve(self, href: str) -> str | None:
        """The http(s) address that `href` stands for, or None. With no base it stays relative."""
        return resolve(self.base_url, href, self.encoding)

    def all(self, tag: str, within: Element | None = None) -> list[Element]:
        """The elements with the tag, in order: the page's, or those of `within`, itself too."""
        found = self.by_tag.get(tag, [])
        return found if within is None else inside(found, within)

    def first(self, tag: str, within: Element | None = None) -> Element | None:
        found = self.all(tag, within)
        return found[0] if found else None

    def subtree(self, element: Element) -> list[Element]:
        """The element and all inside it, in order."""
        return self.elements[element.index : element.end]

    def select(self, selector: str, within: Element | None = None) -> list[Element]:
        """The elements that a CSS selector matches. It walks the page, or `within`, each time."""
        nodes = self.nodes[within.index if within else 0].css(selector)
        return [found for node in nodes if (found := self._by_node_id.get(node.mem_id))]

    def having(self, *attributes: str) -> list[Element]:
        """The elements that have any of the attributes, in order. None may be `USUAL`."""
        if attributes not in self._having:
            lacks = frozenset(attributes).isdisjoint
            self._having[attributes] = [one for one in self._unusual if not lacks(one.attrs)]
        return self._having[attributes]

    @cached_property
    def _unusual(self) -> list[Element]:
        return [one for one in self.elements if one.attrs and not USUAL.issuperset(one.attrs)]

    @cached_property
    def by_name(self) -> dict[str, list[Element]]:
        """The elements by the whole text of their class, id or itemprop. Many share one."""
        found = defaultdict(list)
        for element in self.elements:
            if attrs := element.attrs:
                if "class" in attrs:
                    found[attrs["class"]].append(element)
                if "id" in attrs:
                    found[attrs["id"]].append(element)
                if "itemprop" in attrs:
                    found[attrs["itemprop"]].append(element)
        return found

    @cached_property
    def _by_node_id(self) -> dict[int, Element]:
        return dict(zip(map(attrgetter("mem_id"), self.nodes), self.elements, strict=True))


def inside(ordered: list[Element], container: Element) -> list[Element]:
    """Those of the ordered elements that are the container or lie in it."""
    start = bisect_left(ordered, container.index, key=_index)
    return ordered[start : bisect_left(ordered, container.end, start, key=_index)]
