"""Cards that a layout table cuts into rows: a row of pictures, one of names, one of prices."""

from collections.abc import Iterator

from extraction.blocks.listings.tags import is_price_label, is_price_tag, words_beside
from extraction.blocks.model import PriceTable, View
from extraction.html.element import Element
from extraction.visual.tables import Cell, Row, Table

# How many rows above its price a card may begin.
MAX_CARD_ROWS = 4
COLUMNS = {"name": 0, "price": 1}


def find_stacked_cards(view: View) -> Iterator[PriceTable]:
    """Each such table, turned so that a card is a row of its name, its price and its picture."""
    for body in view.layout.document.all("tbody"):
        if view.prices.count(body) < 2 or view.layout.style(body).hidden:
            continue
        cards: list[Row] = []
        start = 0
        for place, row in enumerate(body.children):
            prices = _worded(view, row)
            # Only the last row of a grid may hold one card.
            if len(prices) > (not cards) and all(_is_a_price(view, one) for one in prices):
                above = body.children[max(start, place - MAX_CARD_ROWS) : place]
                cards += _cards(view, above, prices)
                start = place + 1
        if cards and body.parent:
            yield PriceTable(Table(body.parent, [(), (), ()], cards), COLUMNS, names_goods=True)


def _worded(view: View, row: Element) -> list[Element]:
    return [cell for cell in row.children if view.layout.has_text(cell)]


def _is_a_price(view: View, cell: Element) -> bool:
    """It shows a price and names nothing."""
    tags = list(filter(is_price_tag, view.prices.within(cell)))
    if not tags:
        return False
    first = tags[0].runs[0]
    before = view.layout.runs[view.layout.run_starts[cell.index] : first.index]
    return not words_beside(first, tags[0]) and all(is_price_label(run.text) for run in before)


def _cards(view: View, above: list[Element], prices: list[Element]) -> list[Row]:
    """The first row of as many names, if they are pictured: plain words over prices are headers."""
    document, text = view.layout.document, view.layout.text
    for place, row in enumerate(above):
        names = _worded(view, row)
        if len(names) != len(prices) or any(_is_a_price(view, one) for one in names):
            continue
        for other in reversed(above[: place + 1]):
            pictures = [cell for cell in other.children if document.first("img", cell)]
            if len(pictures) == len(names) == len({text(name) for name in names}):
                stacks = zip(names, prices, pictures, strict=True)
                return [Row([Cell(one, text(one)) for one in stack]) for stack in stacks]
    return []
