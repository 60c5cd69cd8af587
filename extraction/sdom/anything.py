"""Schema `any`: each row or entry of each data block, with its labels and values as shown."""

from collections.abc import Iterator
from itertools import islice

from extraction.blocks.listings.price_tags import is_price_tag
from extraction.blocks.model import Listing, View
from extraction.html.element import Element
from extraction.records import Attribute
from extraction.schemas import Schema, load_schema
from extraction.sdom.attributes import cells_of
from extraction.sdom.candidate import Candidate
from extraction.sdom.context import Context
from extraction.sdom.entries import own_page, read_entries
from extraction.sdom.reading import ENTRY, LIST, ROW, Draft, Reading
from extraction.sdom.scope import Scope
from extraction.visual.tables import Table

# With no terms nothing is interpreted, so what is in doubt is only whether the labels are right.
CONFIDENCE = {"labelled": 0.95, "unlabelled": 0.7}
# The score of a kind that needs no ranking.
SURE = 10.0
# How deep in a card its own table may lie.
MAX_DEPTH = 6
MAX_FURNITURE_SHARE = 0.25
# What an entry's lines are called when the page gives them no label.
PARTS = NAME, PRICE, TEXT = "name", "price", "text"


def read_anything(page: Context, schema: Schema) -> Reading:
    view = page.view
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
    drafts = []
    for block in sorted(blocks, key=lambda block: block.element.index):
        xpath = block.element.xpath
        for url, path, attributes in _things(page, block):
            is_labelled = any(one.name not in ("", *PARTS) for one in attributes)
            drafts.append(
                Draft(
                    schema=schema.name,
                    scope=ROW if isinstance(block, Table) else ENTRY,
                    url=url or view.layout.document.url,
                    page=view.layout.document.url,
                    path=path,
                    block=xpath,
                    attributes=attributes,
                    sureness=CONFIDENCE["labelled" if is_labelled else "unlabelled"],
                )
            )
    kinds = [Candidate("kind", LIST, "", score=SURE)] if drafts else []
    return Reading(entries=drafts, kinds=kinds)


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
    page: Context, block: Table | Listing
) -> Iterator[tuple[str | None, list[str], list[Attribute]]]:
    if isinstance(block, Table):
        for row in block.rows:
            if attributes := cells_of(block, row):
                yield None, [row.group] if row.group else [], attributes
    else:
        # The parts that an entry's lines play are those of a product's.
        schema = load_schema("product")
        scopes = [Scope(page, schema, ENTRY, entry.lines, entry) for entry in block.entries]
        read_entries(scopes)
        for scope in scopes:
            link = own_page(scope)
            yield link.value if link else None, [], list(_said_by(scope))


def _said_by(scope: Scope) -> Iterator[Attribute]:
    """An entry's texts, each under its label or else under the part that it plays."""
    is_row = scope.entry is not None and scope.entry.elements[0].tag == "tr"
    for node in scope.nodes:
        if node.hidden or node.label is not None or not node.excerpts:
            continue
        label = scope.tree.label_of(node)
        shown = node.text.rstrip(".… ")
        if label or is_row:
            # A column with no header has an empty label.
            yield Attribute(label or "", node.text)
        elif (
            scope.name and shown and (scope.name.startswith(shown) or shown.startswith(scope.name))
        ):
            yield Attribute(NAME, node.text)
        else:
            is_priced = any(map(is_price_tag, scope.page.view.prices.among(node.runs)))
            yield Attribute(PRICE if is_priced else TEXT, node.text)
