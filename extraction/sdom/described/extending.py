"""What a schema adds to `product`: terms of its own, and overrides."""

from copy import deepcopy

from extraction.blocks.model import View
from extraction.records import Evidence, Record
from extraction.schemas import Schema, load_schema
from extraction.sdom.described.candidates import Candidate, group_by_line
from extraction.sdom.described.finders.overrides import merge_repeated, overridden, unmatched
from extraction.sdom.described.finders.stated import stated
from extraction.sdom.described.gathering import gather
from extraction.sdom.described.lists.scopes import find_series
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import choose
from extraction.sdom.described.recording import fill
from extraction.sdom.reading import Reading

# For a product that only an override's price shows: its other fields may well be wrong.
SELECTED_CONFIDENCE = 0.7


def extend(view: View, schema: Schema, reading: Reading) -> None:
    """Add to the page's products, and warn of the selectors that match nothing."""
    built_in = load_schema("product").terms
    added = {name: term for name, term in schema.terms.items() if name not in built_in}
    if not (schema.overrides or (added and reading.records)):
        return
    sheet = Sheet(view, added, schema.terminology, schema.subject_words)
    selected = overridden(sheet, schema)
    if not reading.records and (record := _selected_product(view, selected, reading)):
        reading.records = [record]
    candidates = [*(gather(sheet) if added else ()), *selected]
    if view.kind in ("list", "table") and len(reading.records) > 1:
        shares = _share_out(sheet, reading.records, candidates)
    else:
        shares = [[*candidates, *stated(sheet, schema.markup)]]
    for record, share in zip(reading.records, shares, strict=False):
        fill(sheet, schema, record, choose(merge_repeated(share)))
    reading.warnings += unmatched(schema, sheet.document.url, reading.records)


def _selected_product(view: View, selected: list[Candidate], reading: Reading) -> Record | None:
    """Where the method sees no product, a single selected price shows that there is one."""
    prices = {one.text for one in selected if one.term.name == "price"}
    subject = view.subject
    if len(prices) != 1 or reading.fragment is None or subject is None:
        return None
    record = deepcopy(reading.fragment)
    record.confidence = SELECTED_CONFIDENCE
    record.fields["name"] = subject.title
    record.evidence["name"] = Evidence(
        text=subject.title, page=record.url, xpath=subject.element.xpath, method="visual"
    )
    return record


def _share_out(
    sheet: Sheet, records: list[Record], candidates: list[Candidate]
) -> list[list[Candidate]]:
    """For each record, the candidates of the entry or row in which its values were read."""
    by_line = group_by_line(candidates)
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
