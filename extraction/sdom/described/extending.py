"""What a schema adds to `product`: terms of its own, and overrides."""

from collections import defaultdict

from extraction.blocks.model import View
from extraction.records import Record
from extraction.schemas import Schema, load_schema
from extraction.sdom.described.candidates import Candidate
from extraction.sdom.described.finders.overrides import merge_repeated, overridden, unmatched
from extraction.sdom.described.finders.stated import described_item, stated
from extraction.sdom.described.lists.scopes import find_series
from extraction.sdom.described.nesting import gather_nested
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import choose
from extraction.sdom.described.recording import fill


def complete(view: View, schema: Schema, records: list[Record]) -> list[str]:
    """Add to the records, which are this page's. The warnings name selectors with no match."""
    built_in = load_schema("product").terms
    added = {name: term for name, term in schema.terms.items() if name not in built_in}
    if not records or not (added or schema.overrides):
        return []
    sheet = Sheet(view, added, schema.terminology)
    candidates = [*(gather_nested(sheet) if added else ()), *overridden(sheet, schema)]
    if view.kind in ("list", "table") and len(records) > 1:
        shares = _share_out(sheet, records, candidates)
    else:
        item = described_item(sheet, schema.markup)
        shares = [[*candidates, *(stated(sheet, item) if item else ())]]
    for record, share in zip(records, shares, strict=False):
        fill(sheet, schema, record, choose(merge_repeated(share)))
    return unmatched(schema, sheet.document.url, records)


def _share_out(
    sheet: Sheet, records: list[Record], candidates: list[Candidate]
) -> list[list[Candidate]]:
    """For each record, the candidates of the entry or row in which its values were read."""
    by_line: defaultdict[int | None, list[Candidate]] = defaultdict(list)
    for one in candidates:
        by_line[one.line].append(one)
    by_xpath: dict[str, list[Candidate]] = {}
    shared = set()
    for series in find_series(sheet):
        for scope in series.scopes:
            share = [one for line in scope.lines for one in by_line[line.index]]
            elements = {run.element for line in scope.lines for run in line.runs}
            elements |= {line.area.element for line in scope.lines}
            for element in elements | {one.parent for one in elements if one.parent}:
                if by_xpath.setdefault(element.xpath, share) is not share:
                    shared.add(element.xpath)
    places = ([proof.xpath for proof in record.evidence.values()] for record in records)
    return [
        next((by_xpath[one] for one in own if one in by_xpath and one not in shared), [])
        for own in places
    ]
