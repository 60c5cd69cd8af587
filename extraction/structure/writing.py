"""A tree as one text for a search index or a language model: Markdown, or JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from extraction.structure.node import Node, NodeKind

# A tree in reading order, each node after its depth. It may grow as it is walked.
Walk = Iterable[tuple[int, Node]]

MAX_HEADING_LEVEL = 6
# What Markdown would obey, anywhere and at the beginning of a line. A page's text stays text.
MARKS = re.compile(r"[\\`*\[<]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|~(?=~)")
OPENING_MARK = re.compile(r"^(\d*)((?<=\d)[.)](?= )|^[#>+=|-])")
BACKTICKS = re.compile("`+")


def as_json(walk: Walk) -> Iterator[str]:
    """The pieces of one object: `text`, `kind`, `page`, perhaps `link`, and `children`."""
    opened = 0
    for depth, node in walk:
        fields = {"text": node.text, "kind": node.kind, "page": node.page}
        fields |= {"link": node.link} if node.link else {}
        yield "]}" * (opened - depth) + "," * (opened > depth)
        yield json.dumps(fields, ensure_ascii=False)[:-1] + ', "children": ['
        opened = depth + 1
    yield "]}" * opened


def as_markdown(walk: Walk) -> Iterator[str]:
    """Its lines: nested headings, paragraphs, lists, tables and code, each part with its source."""
    last = None
    for kind, block in _Markdown().blocks(walk):
        # The items of a list and the rows of a table stand together.
        yield from [""] * (last is not None and (kind != last or not kind))
        yield from block.split("\n")
        last = kind


def _inline(text: str) -> str:
    return MARKS.sub(r"\\\g<0>", " ".join(text.split()))


def _escaped(text: str) -> str:
    return OPENING_MARK.sub(r"\1\\\2", _inline(text))


def _table_row(texts: Iterable[str]) -> str:
    return "| " + " | ".join(_inline(text).replace("|", r"\|") for text in texts) + " |"


class _Markdown:
    def __init__(self) -> None:
        # The nodes above the one in hand.
        self._path: list[Node] = []
        self._page: str | None = None
        self._headers: Sequence[str] = ()
        # A label that waits for its value.
        self._label = ""

    def blocks(self, walk: Walk) -> Iterator[tuple[str, str]]:
        """Each block after the kind of run that it is part of, if any."""
        for depth, node in walk:
            del self._path[depth:]
            is_cell = any(_is_row(one) and one.page == node.page for one in self._path)
            is_value = bool(self._path) and self._path[-1].label is not None
            if self._label and not (
                is_value and node.kind is NodeKind.TEXT and node.page == self._page
            ):
                yield "item", self._take_label()
            if node.text and not is_cell:
                yield from self._of_node(node)
            self._path.append(node)
        if self._label:
            yield "item", self._take_label()

    def _take_label(self) -> str:
        label, self._label = self._label, ""
        return label

    def _of_node(self, node: Node) -> Iterator[tuple[str, str]]:
        is_new_page, self._page = node.page != self._page, node.page
        source = [("", f"Source: <{node.page}>")] * bool(is_new_page and node.page)
        headers, self._headers = self._headers, ()
        if node.kind is NodeKind.HEADING:
            level = 1 + sum(one.kind is NodeKind.HEADING and bool(one.text) for one in self._path)
            yield "", f"{'#' * min(level, MAX_HEADING_LEVEL)} {_inline(node.text)}"
            yield from source
            return
        yield from source
        if node.kind is NodeKind.CODE:
            fence = "`" * max([3, *(len(found) + 1 for found in BACKTICKS.findall(node.text))])
            yield "", f"{fence}\n{node.text}\n{fence}"
        elif _is_row(node):
            self._headers = [header for header, _ in node.cells]
            kind = f"table {self._headers}"
            if source or headers != self._headers:
                yield kind, _table_row(self._headers) + "\n|" + " --- |" * len(node.cells)
            yield kind, _table_row(text for _, text in node.cells)
        elif node.label is not None:
            self._label = f"{self._bullet(node) or '- '}**{_inline(node.label)}:**"
        elif self._label:
            yield "item", f"{self._take_label()} {_inline(node.text)}"
        elif self._path and self._path[-1].label is not None:
            yield "item", f"  {self._bullet(self._path[-1]) or '- '}{_escaped(node.text)}"
        else:
            bullet = self._bullet(node)
            yield "item" * bool(bullet), bullet + _escaped(node.text)

    def _bullet(self, node: Node) -> str:
        """For the text that opens an item of a list, indented by the items that rule it."""
        item = None if isinstance(node.place, str) else node.place.closest("li")
        if item is None:
            return ""
        above = {one.element.closest("li") for one in self._path if one.page == node.page}
        if item in above:
            return "  " * len(above - {None})
        is_numbered = item.parent is not None and item.parent.tag == "ol"
        return "   " * len(above - {None}) + ("1. " if is_numbered else "- ")


def _is_row(node: Node) -> bool:
    return node.kind is NodeKind.ROW and node.label is None and bool(node.cells)
