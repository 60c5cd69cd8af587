"""Schema `any`: each row or entry of each data block, with its labels and values as shown."""

from collections.abc import Iterator
from itertools import islice

from extraction.blocks.listings.price_tags import is_price_tag
from extraction.blocks.model import Entry, Listing, View
from extraction.html.element import Element
from extraction.records import Attribute, Record
from extraction.schemas import Schema, load_schema
from extraction.sdom.crowded import labelled_parts
from extraction.sdom.listed.rows import attributes_of
from extraction.sdom.splitting import VALUE_EDGES
from extraction.visual.areas import Line
from extraction.visual.tables import Table
from extraction.visual.text import COLONS

# With no terms nothing is interpreted, so what is in doubt is only whether the labels are right.
CONFIDENCE = {"labelled": 0.95, "unlabelled": 0.7}
# How deep in a card its own table may lie.
MAX_DEPTH = 6
MAX_FURNITURE_SHARE = 0.25
# What an entry's lines are called when the page gives them no label.
PARTS = NAME, PRICE, TEXT = "name", "price", "text"


def read_anything(view: View, schema: Schema) -> list[Record]:
    listed = {
        element
        for listing in view.listings
        for entry in listing.entries
        for element in entry.elements
    }
    tables = [table for table in view.tables if _is_content(view, table)]
    headed = [table for table in tables if _outranks_listings(table)]
    tabled = {row.element for table in headed for row in table.rows}
    tabled.update(table.element for table in headed)
    blocks: list[Table | Listing] = [
        *(table for table in tables if _outranks_listings(table) or not _is_listed(table, listed)),
        *(listing for listing in view.listings if not _is_tabled(listing, tabled)),
    ]
    records = []
    for block in sorted(blocks, key=lambda block: block.element.index):
        xpath = block.element.xpath
        for url, path, attributes in _things(view, block):
            is_labelled = any(one.name not in ("", *PARTS) for one in attributes)
            records.append(
                Record(
                    schema=schema.name,
                    url=url or view.layout.document.url,
                    path=path,
                    block=xpath,
                    attributes=attributes,
                    confidence=CONFIDENCE["labelled" if is_labelled else "unlabelled"],
                )
            )
    return records


def _is_content(view: View, table: Table) -> bool:
    """Whatever its box is called, a headed table that is much of the page is no furniture."""
    is_large = len(view.layout.runs_in(table.element)) > MAX_FURNITURE_SHARE * len(view.layout.runs)
    return view.regions.is_content(table.element) or (table.has_headers and is_large)


def _outranks_listings(table: Table) -> bool:
    """Headers over several rows say more than a listing could; a card's own table does not."""
    return table.has_headers and (len(table.rows) > 1 or not table.transposed)


def _is_listed(table: Table, listed: set[Element]) -> bool:
    inside = (cell.element.parent for cell in table.rows[0].cells if cell) if table.rows else ()
    return not listed.isdisjoint(
        (*inside, table.element, *islice(table.element.ancestors(), MAX_DEPTH))
    )


def _is_tabled(listing: Listing, tabled: set[Element | None]) -> bool:
    return not tabled.isdisjoint(
        (listing.element, listing.element.parent, listing.entries[-1].elements[0])
    )


def _things(
    view: View, block: Table | Listing
) -> Iterator[tuple[str | None, list[str], list[Attribute]]]:
    if isinstance(block, Table):
        for row in block.rows:
            if attributes := attributes_of(block, row):
                yield None, [row.group] if row.group else [], attributes
    else:
        for entry in block.entries:
            yield entry.link, [], list(_said_by(view, entry))


def _said_by(view: View, entry: Entry) -> Iterator[Attribute]:
    """An entry's lines, split where they have labels."""
    label = ""
    for line in entry.lines:
        if line.hidden:
            continue
        parts = labelled_parts(line.text, load_schema("product"))
        lead = line.text[: parts[0].label_start].strip(VALUE_EDGES) if parts else line.text
        is_label = (
            line.area.element.tag in ("dt", "th") and line.area.element is not entry.elements[0]
        )
        if lead and not is_label:
            yield Attribute(label or _part_played(view, entry, line), lead)
        yield from (Attribute(part.label, part.value) for part in parts if part.value)
        is_open = bool(parts) and line.text.endswith(COLONS)
        label = parts[-1].label if is_open else lead if is_label else ""


def _part_played(view: View, entry: Entry, line: Line) -> str:
    if entry.elements[0].tag == "tr":
        # A column with no header.
        return ""
    shown = line.text.rstrip(".… ")
    if entry.name and shown and (entry.name.startswith(shown) or shown.startswith(entry.name)):
        return NAME
    return PRICE if any(map(is_price_tag, view.prices.among(line.runs))) else TEXT
