"""One page's records for a schema: the thing that it is about, or the things that it lists."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce

from extraction.blocks.model import View
from extraction.html.element import Element
from extraction.records import Attribute, Record
from extraction.schemas import Query, Schema
from extraction.sdom.described import queried
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.choosing import Choice, choose, make_record
from extraction.sdom.described.nesting import gather_nested
from extraction.sdom.described.overrides import merge_repeated, overridden, unmatched
from extraction.sdom.described.repeats import repeated_series
from extraction.sdom.described.scopes import Scope, Series, find_series
from extraction.sdom.described.sheet import Sheet
from extraction.sdom.described.stated import described_item, stated
from extraction.sdom.described.support import is_enough, subject_words, value_support
from extraction.sdom.described.titles import entry_titles, page_titles
from extraction.sdom.pairs import find_pairs
from extraction.sdom.reading import Reading
from extraction.visual.areas import Line

FEWEST_ENTRIES = 2
# The share of a series' entries that must be records, and of those that must share a term.
ENTRY_SHARE = 0.5
# A page that lists is about one thing when it says this much of it, or as much as of an entry.
OWN_SUPPORT = 1.75


def read(view: View, schema: Schema) -> Reading:
    reader = PageReader(Sheet(view, schema.terms, schema.terminology), schema)
    reading = reader.by_query(schema.query) if schema.query else reader.by_terms()
    reading.warnings += unmatched(schema, view.layout.document.url, reading.records)
    return reading


@dataclass(slots=True)
class Entry:
    scope: Scope
    choice: Choice
    block: Element


class PageReader:
    """Gathers a page's candidates once, and shares them out among its records."""

    def __init__(self, sheet: Sheet, schema: Schema) -> None:
        self._sheet = sheet
        self._schema = schema
        self._candidates = [*gather_nested(sheet), *overridden(sheet, schema)]
        self._by_line: defaultdict[int | None, list[Candidate]] = defaultdict(list)
        for one in self._candidates:
            self._by_line[one.line].append(one)

    def by_terms(self) -> Reading:
        words = subject_words(self._sheet, self._schema)
        entries = self._entries(words)
        listed = {line.index for entry in entries for line in entry.scope.lines}
        outside = [one for one in self._candidates if one.line not in listed]
        page = self._page_choice(outside, listed)
        is_detail = is_enough(self._schema, page, words) and self._outweighs(page, entries)
        if is_detail or not entries:
            record = self._page_record(page, listed)
            return Reading(records=[record] * is_detail, fragment=self._fragment(record))
        return Reading(records=[self._entry_record(entry) for entry in entries], listed=True)

    def by_query(self, query: Query) -> Reading:
        """The query alone gives its own terms. The others are read in each match's subtree."""
        sheet, schema = self._sheet, self._schema
        own = queried.captured_terms(query)
        matches, anywhere = queried.query_page(sheet, schema, query)
        entries = []
        for match in matches:
            scope = queried.scope_of(sheet, match)
            others = [
                one
                for one in self._within(scope)
                if one.term.name not in own or one.source is Signal.OVERRIDDEN
            ]
            choice = choose([*queried.candidates_of(sheet, schema, match), *others])
            entries.append(Entry(scope, choice, self._block(choice)))
        listed = len(entries) > 1 or any(entry.scope.link for entry in entries)
        records = [self._entry_record(entry, listed) for entry in entries]
        part = choose(queried.candidates_of(sheet, schema, anywhere) if anywhere else ())
        fragment = make_record(sheet, schema, part, self._block(part))
        return Reading(records=records, listed=listed, fragment=fragment)

    def _entries(self, words: int) -> list[Entry]:
        """The entries of each series that is one of such things, in page order."""
        entries: list[Entry] = []
        taken: set[Line] = set()
        sheet = self._sheet
        for series in (*find_series(sheet), *repeated_series(sheet, self._candidates)):
            free = [scope for scope in series.scopes if taken.isdisjoint(scope.lines)]
            found = self._records_of(Series(series.element, free), words)
            taken.update(line for entry in found for line in entry.scope.lines)
            entries += found
        return sorted(entries, key=lambda entry: entry.scope.lines[0].index)

    def _records_of(self, series: Series, words: int) -> list[Entry]:
        title = self._schema.title
        entries = []
        for scope in series.scopes:
            within = self._within(scope)
            titles = entry_titles(self._sheet, title, scope.lines, within) if title else []
            entries.append(Entry(scope, choose([*within, *titles]), series.element))
        sure = [
            one
            for one in entries
            if one.choice.values and is_enough(self._schema, one.choice, words)
        ]
        terms = Counter(value.term.name for one in sure for value in one.choice.values)
        commonest = max(terms.values(), default=0)
        names = (
            {str(one.choice.title and one.choice.title.value) for one in sure} if title else sure
        )
        if min(commonest, len(names)) < FEWEST_ENTRIES or commonest < len(entries) * ENTRY_SHARE:
            return []
        # Among its like, an entry that shows little more than its name is a record too.
        return [one for one in entries if (one.choice.title if title else one.choice.values)]

    def _within(self, scope: Scope) -> list[Candidate]:
        indexes = {line.index for line in scope.lines}
        return merge_repeated(
            [
                one
                for line in scope.lines
                for one in self._by_line.get(line.index, ())
                if one.label_line is None or one.label_line in indexes
            ]
        )

    def _page_choice(self, candidates: list[Candidate], listed: set[int]) -> Choice:
        sheet, schema = self._sheet, self._schema
        candidates = merge_repeated(candidates)
        if item := described_item(sheet, schema.markup):
            candidates += stated(sheet, item)
        if schema.title:
            titles = page_titles(sheet, schema.title, choose(candidates).values)
            candidates += [one for one in titles if one.line not in listed]
        return choose(candidates)

    def _outweighs(self, page: Choice, entries: list[Entry]) -> bool:
        """Whether the page says enough of its own subject for its entries to be other things."""
        if not entries:
            return True
        own = value_support(page)
        typical = sum(value_support(entry.choice) for entry in entries) / len(entries)
        is_listing = self._sheet.view.kind in ("list", "table")
        return own >= OWN_SUPPORT or own > typical or (own == typical and not is_listing)

    def _page_record(self, choice: Choice, listed: set[int]) -> Record:
        sheet = self._sheet
        record = make_record(sheet, self._schema, choice, self._block(choice))
        regions = sheet.view.regions
        record.attributes = self._attributes(
            line
            for line in sheet.lines
            if line.runs and line.index not in listed and regions.is_content(line.runs[0].element)
        )
        return record

    def _fragment(self, record: Record) -> Record:
        """A sub-page's heading, such as "Contact", is not its parent's title."""
        title = self._schema.title.name if self._schema.title else None
        return replace(
            record,
            fields={name: value for name, value in record.fields.items() if name != title},
            evidence={name: proof for name, proof in record.evidence.items() if name != title},
        )

    def _entry_record(self, entry: Entry, listed: bool = True) -> Record:
        record = make_record(self._sheet, self._schema, entry.choice, entry.block)
        scope, title = entry.scope, entry.choice.title
        record.attributes = scope.attributes or self._attributes(scope.lines)
        href = title.link.attrs.get("href", "#") if title and title.link else "#"
        own_page = None if href.startswith("#") else self._sheet.document.resolve(href)
        if listed:
            record.url = own_page or scope.link or record.url
        return record

    def _attributes(self, lines: Iterable[Line]) -> list[Attribute]:
        pairs = find_pairs(self._sheet.layout, list(lines))
        return [Attribute(pair.label, pair.value) for pair in pairs]

    def _block(self, choice: Choice) -> Element:
        shown = [one.element for one in choice.winners.values() if one.line is not None]
        return reduce(Element.common_ancestor, shown) if shown else self._sheet.document.body
