"""What was seen on one page, as the data that the inspector draws."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from crawler.fetching import Fetched
from crawler.web.inspector.replica import copy_elements, copy_styles
from extraction.blocks.model import View
from extraction.discovery.navigation import read_navigation
from extraction.html.element import Element
from extraction.html.parsing import parse
from extraction.page import Page
from extraction.sdom.adapter import PageReader
from extraction.structure.node import Node
from extraction.values.context import Options
from extraction.visual.building import lay_out, opens_area

Json = dict[str, Any]


@dataclass(eq=False)
class Sight:
    fetched: Fetched
    options: Options
    # By a link's address, whether a harvest `followed` it, and its `reason`.
    fates: dict[str, Json] = field(default_factory=dict)

    @cached_property
    def page(self) -> Page:
        fetched = self.fetched
        document = parse(fetched.body, fetched.url, fetched.encoding, fetched.limits)
        layout = lay_out(document, fetched.stylesheets)
        return Page(PageReader(layout, self.options), fetched.stylesheets)

    @property
    def view(self) -> View:
        return self.page.view

    def number_of(self, xpath: str | None) -> int | None:
        """The index of the element at an XPath that the library gave."""
        return self._numbers.get((xpath or "").partition("/@")[0])

    def to_json(self) -> Json:
        layout = self.view.layout
        document = layout.document
        return {
            "url": document.url,
            "title": document.title,
            "kind": self.view.kind,
            "elements": copy_elements(document),
            "styles": copy_styles(document, self.fetched.stylesheets),
            "areas": [one.index for one in document.elements if self._is_area(one)],
            "entries": [element.index for element in self._entries()],
            "tree": [_tree_row(depth, node) for depth, node in self.page.tree.walk()],
            "links": [
                {
                    "url": link.url,
                    "text": link.text,
                    "kind": link.kind,
                    "reason": link.reason,
                    **self.fates.get(link.url, {}),
                    "elements": self._anchors.get(link.url) or [self.number_of(link.xpath)],
                }
                for link in read_navigation(self.view).links
            ],
        }

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {element.xpath: element.index for element in self.view.layout.document.elements}

    @cached_property
    def _anchors(self) -> dict[str, list[int]]:
        document = self.view.layout.document
        anchors: dict[str, list[int]] = {}
        for anchor in document.all("a"):
            if "href" in anchor.attrs and (url := document.resolve(anchor.attrs["href"])):
                anchors.setdefault(url.partition("#")[0], []).append(anchor.index)
        return anchors

    def _is_area(self, element: Element) -> bool:
        layout = self.view.layout
        return layout.has_text(element) and opens_area(element, layout.style(element))

    def _entries(self) -> list[Element]:
        entries = (entry for listing in self.view.listings for entry in listing.entries)
        rows = (row for table in self.view.tables for row in table.rows)
        return [
            *(element for entry in entries for element in entry.elements),
            *(row.element for row in rows if row.element and self.view.kind == "table"),
        ]


def _tree_row(depth: int, node: Node) -> Json:
    return {
        "depth": depth,
        "text": node.text,
        "markedness": round(node.markedness, 1),
        "weight": round(node.weight, 1),
        "hidden": node.hidden,
        "element": node.element.index,
    }
