"""One page's records for a schema: the thing that it is about, or the things that it lists."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from extraction.blocks.model import View
from extraction.html.element import Element
from extraction.records import Attribute, Record, Rival
from extraction.schemas import Query, Schema
from extraction.sdom.described import queried
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.headings import own_page
from extraction.sdom.described.finders.overrides import merge_repeated, overridden, unmatched
from extraction.sdom.described.finders.recognised import in_page_title
from extraction.sdom.described.finders.stated import stated
from extraction.sdom.described.finders.titles import page_titles
from extraction.sdom.described.gathering import gather
from extraction.sdom.described.lists.entries import Entry, Shares, find_entries
from extraction.sdom.described.lists.standing import (
    heading_line,
    is_a_thing,
    may_be_parts,
    outweighs,
)
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import Choice, choose
from extraction.sdom.described.ranking.support import (
    is_enough,
    is_off_subject,
    subject_words,
)
from extraction.sdom.described.ranking.weighing import as_of_whole_page
from extraction.sdom.described.recording import make_record
from extraction.sdom.pairs import find_pairs
from extraction.sdom.reading import Reading
from extraction.visual.areas import Line


def read(view: View, schema: Schema) -> Reading:
    reader = PageReader(Sheet(view, schema.terms, schema.terminology, schema.subject_words), schema)
    reading = reader.by_query(schema.query) if schema.query else reader.by_terms()
    reading.warnings += unmatched(schema, view.layout.document.url, reading.records)
    return reading


class PageReader:
    """Gathers a page's candidates once, and makes its records of them."""

    def __init__(self, sheet: Sheet, schema: Schema) -> None:
        self._sheet = sheet
        self._schema = schema
        self._candidates = [*gather(sheet), *overridden(sheet, schema)]

    def by_terms(self) -> Reading:
        sheet, schema = self._sheet, self._schema
        words = subject_words(sheet, schema)
        everything = self._with_page_wide()
        page = choose(merge_repeated(everything))
        heading = heading_line(page)
        entries = find_entries(sheet, schema, self._candidates, words, heading)
        if entries:
            outside = choose(merge_repeated(_outside(everything, entries)))
            if not outweighs(sheet, schema, outside, entries, words):
                return Reading(records=[self._entry_record(one) for one in entries], listed=True)
            if not may_be_parts(entries):
                others = [one for one in entries if is_a_thing(one)]
                page = choose(merge_repeated(_outside(everything, others)))
        record = self._page_record(page, entries)
        if not is_enough(schema, page, words) or is_off_subject(sheet, page):
            return Reading(fragment=self._fragment(record))
        if page.title and heading is None and (link := own_page(sheet, page.title)):
            return Reading(records=[replace(record, url=link)], listed=True)
        return Reading(records=[record], fragment=self._fragment(record))

    def by_query(self, query: Query) -> Reading:
        """The query alone gives its own terms. The others are read in each match's subtree."""
        sheet, schema = self._sheet, self._schema
        own = queried.captured_terms(query)
        shares = Shares(
            one
            for one in self._candidates
            if one.term.name not in own or one.source is Signal.OVERRIDDEN
        )
        matches, anywhere = queried.query_page(sheet, schema, query)
        entries = []
        for match in matches:
            scope = queried.scope_of(sheet, match)
            choice = choose([*queried.candidates_of(sheet, schema, match), *shares.within(scope)])
            entries.append(Entry(scope, choice, self._block(choice), scope.link))
        part = choose(queried.candidates_of(sheet, schema, anywhere) if anywhere else ())
        return Reading(
            records=[self._entry_record(entry) for entry in entries],
            listed=len(entries) > 1 or any(entry.link for entry in entries),
            fragment=make_record(sheet, schema, part, self._block(part)),
        )

    def _with_page_wide(self) -> list[Candidate]:
        """The candidates, and those that can only speak of the whole page: markup and titles."""
        sheet, schema = self._sheet, self._schema
        titles = page_titles(sheet, schema.title, self._candidates) if schema.title else []
        shown = as_of_whole_page(sheet, self._candidates)
        return [*shown, *stated(sheet, schema.markup), *in_page_title(sheet), *titles]

    def _page_record(self, choice: Choice, entries: list[Entry]) -> Record:
        sheet = self._sheet
        listed = {line for entry in entries for line in entry.scope.lines}
        record = make_record(sheet, self._schema, choice, self._block(choice))
        record.attributes = self._attributes(line for line in sheet.own_lines if line not in listed)
        return record

    def _fragment(self, record: Record) -> Record:
        """A sub-page's heading, such as "Contact", is not its parent's title."""
        title = self._schema.title.name if self._schema.title else ""
        rivals = record.rivals
        if title in record.evidence and self._sheet.view.options.explain:
            proof = record.evidence[title]
            reason = "the title, were the page a record"
            rivals = [Rival(term=title, text=proof.text, xpath=proof.xpath, reason=reason), *rivals]
        return replace(
            record,
            rivals=rivals,
            fields={name: value for name, value in record.fields.items() if name != title},
            evidence={name: proof for name, proof in record.evidence.items() if name != title},
        )

    def _entry_record(self, entry: Entry) -> Record:
        record = make_record(self._sheet, self._schema, entry.choice, entry.block)
        record.attributes = entry.scope.attributes or self._attributes(entry.scope.lines)
        record.url = entry.link or record.url
        return record

    def _attributes(self, lines: Iterable[Line]) -> list[Attribute]:
        is_label = self._schema.terminology.exact
        pairs = find_pairs(self._sheet.layout, list(lines), lambda text: bool(is_label(text)))
        return [Attribute(pair.label, pair.value) for pair in pairs]

    def _block(self, choice: Choice) -> Element:
        shown = [one.element for one in choice.winners.values() if one.line is not None]
        return reduce(Element.common_ancestor, shown) if shown else self._sheet.document.body


def _outside(candidates: list[Candidate], entries: list[Entry]) -> list[Candidate]:
    listed = {line.index for entry in entries for line in entry.scope.lines}
    return [one for one in candidates if one.line not in listed]
