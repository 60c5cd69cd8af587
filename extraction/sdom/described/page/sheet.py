"""One page made ready for one set of terms: what all the finders of candidates share."""

from collections.abc import Iterator
from functools import cached_property

from extraction.blocks.measures import is_marked
from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.query.typed import ValueReader
from extraction.schemas import Term
from extraction.schemas.labels import Terminology
from extraction.sdom.described.page.excerpt import Excerpt
from extraction.sdom.described.page.labels import Label, find_labels
from extraction.sdom.described.page.title import PageTitle
from extraction.values.names import find_name
from extraction.visual.areas import Line
from extraction.visual.tables import Table
from extraction.vocabulary import Phrases, fold

MAX_FORM_LINES = 20
SITE_FRAME = (Region.HEADER, Region.FOOTER)
TEXT_BOXES = ("text", "search")


class Sheet:
    """A page, the terms wanted from it, and its labels by line."""

    def __init__(
        self,
        view: View,
        terms: dict[str, Term],
        terminology: Terminology[Term],
        subject_words: Phrases,
    ) -> None:
        self.view = view
        self.layout = view.layout
        self.document = view.layout.document
        self.lines = view.layout.lines
        self.terms = terms
        self.terminology = terminology
        self.subject_words = subject_words
        self.reader = ValueReader(view.prices.conventions)

    @cached_property
    def telling_lines(self) -> list[Line]:
        """The lines with text. The choices of a form say nothing of the page's subject."""
        return [one for one in self.lines if one.runs and one.runs[0].element.tag != "option"]

    @cached_property
    def labels(self) -> dict[int, list[Label]]:
        found = ((line, find_labels(line, self.terminology)) for line in self.telling_lines)
        return {line.index: labels for line, labels in found if labels}

    @cached_property
    def tables(self) -> list[Table]:
        """The data tables. One with our labels among its data only sets pairs side by side."""
        return [table for table in self.view.tables if not self._has_inner_labels(table)]

    @cached_property
    def form_lines(self) -> set[int]:
        """The lines of small forms with a box to type in. Some sites wrap all in one large form."""
        forms = {
            one.closest("form")
            for one in self.document.all("input")
            if one.attrs.get("type", "text") in TEXT_BOXES
        }
        shown = (
            [line.index for line in self.layout.lines_in(form) if not line.hidden]
            for form in forms
            if form
        )
        most = min(MAX_FORM_LINES, len(self.lines) // 2)
        return {index for lines in shown if len(lines) <= most for index in lines}

    @cached_property
    def title(self) -> PageTitle:
        return PageTitle(self.document)

    @cached_property
    def is_personal_site(self) -> bool:
        """Whether the person with whose name the title begins is named in the site's frame too."""
        is_wanted = any(term.title and term.type == "person" for term in self.terms.values())
        name = find_name(self.title.parts[0]) if is_wanted and self.title.parts else None
        region_of = self.view.regions.of
        frame = (one for one in self.lines if one.runs and region_of(one.element) in SITE_FRAME)
        return name is not None and any(name.value in line.text for line in frame)

    def _has_inner_labels(self, table: Table) -> bool:
        cells = (cell for row in table.rows[1:] for cell in row.cells if cell)
        return table.transposed and any(self.terminology.exact(fold(one.text)) for one in cells)

    def nested(self, term: Term) -> "Sheet":
        """The same page, for the terms inside one of ours."""
        inner = Sheet(self.view, term.terms, term.terminology, self.subject_words)
        inner.reader = self.reader
        return inner

    def lines_after(self, line: Line, most: int) -> Iterator[Line]:
        """The lines that a reader of this one sees next."""
        for other in self.lines[line.index + 1 : line.index + 1 + most]:
            if other.runs and other.hidden <= line.hidden:
                yield other

    def begins_with_label(self, line: Line) -> bool:
        first = self.labels.get(line.index, [])[:1]
        return any(not Excerpt(line, 0, label.place.start).has_words for label in first)

    def until_label(self, line: Line, start: int) -> Excerpt:
        """The line from a place up to its next label."""
        starts = (label.place.start for label in self.labels.get(line.index, ()))
        return Excerpt(line, start, next((one for one in starts if one >= start), len(line.text)))

    def may_be_title(self, line: Line) -> bool:
        """Whether the line begins with something marked out, or with a link."""
        return bool(line.runs[0].link) or self.is_marked(line)

    def is_marked(self, line: Line) -> bool:
        """Whether the line begins in bold or large type."""
        return is_marked(self.layout, line.runs[0].style)

    def is_own_site(self, address: str) -> bool:
        """Whether the address is merely another page of this site, and no redirect to elsewhere."""
        host = self.title.host
        return bool(host) and host in address.lower() and address.count("http") == 1

    def currency_of(self, term: Term, text: str) -> str | None:
        """The currency of the term's value in the text, if that is a sum."""
        return self.reader.currency(text) if term.type == "money" else None

    def is_well_shaped(self, term: Term, text: str) -> bool:
        """Whether the text holds one of the term's examples, or what its values look like."""
        if term.examples and term.known_values.search(fold(text)):
            return True
        return bool(term.looks_like and self.reader.searcher.search(term.looks_like, text))
