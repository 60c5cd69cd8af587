"""A record in the making, and the part of the page that it is read from."""

from dataclasses import dataclass, field
from typing import Any

from extraction.blocks.model import View
from extraction.html.element import Element
from extraction.html.markup import Item, Value
from extraction.records import Evidence, Method, Record, Rival
from extraction.schemas import Schema
from extraction.sdom.pairs import Pair
from extraction.visual.areas import Line


@dataclass(eq=False, repr=False, kw_only=True)
class Draft:
    """Readers run in order of trust, and the first value for a term stays."""

    view: View
    schema: Schema
    record: Record
    # The lines that speak of this product, hidden ones too.
    lines: list[Line]
    # Those round its name, price and button, where an unlabelled remark is about it.
    near: list[Line]
    # The elements of that same stretch.
    elements: list[Element]
    pairs: list[Pair] = field(default_factory=list)
    # What the markup says of it, the most trusted first.
    stated: list[Item] = field(default_factory=list)

    def has(self, term: str) -> bool:
        return term in self.record.fields

    def put(
        self,
        term: str,
        value: Any,
        text: str,
        element: Element,
        label: str | None = None,
        method: Method = "visual",
    ) -> None:
        """Give the term its value. One that comes too late, and differs, is a rival."""
        if value is None or value == "":
            return
        if term not in self.record.fields:
            self.record.fields[term] = value
            page = self.view.layout.document.url
            self.record.evidence[term] = Evidence(
                text=text, label=label, page=page, xpath=element.xpath, method=method
            )
        elif value != self.record.fields[term]:
            reason = "what is shown outranks markup" if method == "markup" else "it comes later"
            self.reject(term, text, element, reason)

    def put_beside(self, term: str, value: Any, source: str) -> None:
        """Give the term a value that was read in the same place as another's."""
        if value is not None and term not in self.record.fields:
            self.record.fields[term] = value
            self.record.evidence[term] = self.record.evidence[source]

    def put_stated(self, term: str, value: Any, stated: Value) -> None:
        self.put(term, value, stated.text, stated.element, method="markup")

    def reject(self, term: str, text: str, element: Element, reason: str) -> None:
        if self.view.options.explain:
            self.record.rivals.append(
                Rival(term=term, text=text, xpath=element.xpath, reason=reason)
            )

    def stated_values(self, *names: str) -> list[Value]:
        """What each item of markup first states under one of the names."""
        return [value for item in self.stated if (value := item.value(*names))]
