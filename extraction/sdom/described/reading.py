"""One page's records for a schema: the thing that it is about, or the things that it lists."""

from dataclasses import replace

from extraction.blocks.model import View
from extraction.schemas import Schema
from extraction.sdom.described.candidates import Candidate
from extraction.sdom.described.finders.overrides import merge_repeated, overridden, unmatched
from extraction.sdom.described.finders.stated import stated
from extraction.sdom.described.finders.titled import titled_values
from extraction.sdom.described.gathering import gather
from extraction.sdom.described.lists.entries import find_entries
from extraction.sdom.described.lists.outweighing import (
    heading_line,
    outside,
    outweighs,
    own_candidates,
)
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.queried import read_by_query
from extraction.sdom.described.ranking.choosing import Choice, choose
from extraction.sdom.described.ranking.support import (
    count_about_words,
    is_enough,
    is_off_subject,
)
from extraction.sdom.described.ranking.weighing import as_of_whole_page
from extraction.sdom.described.recording import as_fragment, entry_record, page_record
from extraction.sdom.described.titles.headings import own_page
from extraction.sdom.described.titles.of_page import page_titles
from extraction.sdom.reading import Reading


def read(view: View, schema: Schema) -> Reading:
    sheet = Sheet(view, schema.terms, schema.terminology, schema.subject_words)
    candidates = [*gather(sheet), *overridden(sheet, schema)]
    if schema.query:
        reading = read_by_query(sheet, schema, schema.query, candidates)
    else:
        reading = _read_by_terms(sheet, schema, candidates)
    reading.warnings += unmatched(schema, sheet.document.url, reading.records)
    return reading


def _read_by_terms(sheet: Sheet, schema: Schema, candidates: list[Candidate]) -> Reading:
    about_words = count_about_words(sheet)
    everything = _with_page_wide(sheet, schema, candidates)
    page = _choose(everything)
    heading = heading_line(page)
    if entries := find_entries(sheet, schema, candidates, about_words, heading):
        rest = _choose(outside(everything, entries))
        if not outweighs(sheet, schema, rest, entries, about_words):
            records = [entry_record(sheet, schema, one) for one in entries]
            return Reading(records=records, listed=True)
        page = _choose(own_candidates(everything, entries))
    record = page_record(sheet, schema, page, entries)
    fragment = as_fragment(sheet, schema, record)
    if not is_enough(schema, page, about_words) or is_off_subject(sheet, page):
        return Reading(fragment=fragment)
    if heading is None and (link := own_page(sheet, page.title)):
        return Reading(records=[replace(record, url=link)], listed=True)
    return Reading(records=[record], fragment=fragment)


def _with_page_wide(sheet: Sheet, schema: Schema, candidates: list[Candidate]) -> list[Candidate]:
    """The candidates, and those that can only speak of the whole page: markup and titles."""
    titles = page_titles(sheet, schema.title, candidates) if schema.title else []
    shown = as_of_whole_page(sheet, candidates)
    return [*shown, *stated(sheet, schema.markup), *titled_values(sheet), *titles]


def _choose(candidates: list[Candidate]) -> Choice:
    return choose(merge_repeated(candidates))
