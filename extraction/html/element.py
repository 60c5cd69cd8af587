"""The page's elements: plain objects, because every later stage walks them many times."""

from __future__ import annotations

from collections.abc import Iterator

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Element:
    """An element. Its descendants are those whose `index` lies between its own and `end`."""

    __slots__ = ("_step", "_xpath", "attrs", "children", "content", "end", "index", "parent", "tag")

    def __init__(self, tag: str, attrs: dict[str, str], parent: Element | None, index: int) -> None:
        self.tag = tag
        self.attrs = attrs
        self.parent = parent
        self.index = index
        self.end = index + 1
        self.children: list[Element] = []
        # The children again, with the text between them.
        self.content: list[Element | str] = []
        self._step = ""
        self._xpath = "" if parent else f"/{tag}"

    def __repr__(self) -> str:
        return f"<Element {self.xpath}>"

    def __contains__(self, other: Element) -> bool:
        """Whether `other` is this element or lies inside it."""
        return self.index <= other.index < self.end

    def ancestors(self) -> Iterator[Element]:
        """The parent, its parent, and so on."""
        element = self.parent
        while element is not None:
            yield element
            element = element.parent

    def closest(self, *tags: str) -> Element | None:
        """This element or its nearest ancestor with one of the tags."""
        element: Element | None = self
        while element is not None and element.tag not in tags:
            element = element.parent
        return element

    def common_ancestor(self, other: Element) -> Element:
        """The smallest element that holds both."""
        element = self
        while other not in element and element.parent is not None:
            element = element.parent
        return element

    @property
    def own_text(self) -> str:
        """The source text directly inside, as that of a `<script>`, `<title>` or `<option>`."""
        return "".join(part for part in self.content if isinstance(part, str))

    @property
    def xpath(self) -> str:
        """The element's address in the tree that a browser builds."""
        unknown = []
        element = self
        while not element._xpath and element.parent is not None:
            if not element._step:
                element.parent._name_children()
            unknown.append(element)
            element = element.parent
        xpath = element._xpath
        for element in reversed(unknown):
            xpath = element._xpath = f"{xpath}/{element._step}"
        return xpath

    def _name_children(self) -> None:
        # All at once, or the addresses of a long list would cost the square of its length.
        namesakes: dict[str, list[Element]] = {}
        for place, child in enumerate(self.children, 1):
            if child.tag in namesakes or is_plain_name(child.tag):
                namesakes.setdefault(child.tag, []).append(child)
            else:
                child._step = f"*[{place}]"
        for tag, children in namesakes.items():
            for place, child in enumerate(children, 1):
                child._step = f"{tag}[{place}]" if len(children) > 1 else tag


def is_plain_name(name: str) -> bool:
    """Whether XPath and XML can spell the name; browsers also accept those like `o:p`."""
    return name.isascii() and name[:1].isalpha() and name.replace("-", "").isalnum()
