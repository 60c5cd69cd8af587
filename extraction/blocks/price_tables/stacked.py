"""Cards that a layout table cuts into rows: a row of pictures, one of names, one of prices."""

from collections.abc import Iterator

from extraction.blocks.listings.price_tags import is_price_label, is_price_tag, words_beside
from extraction.blocks.listings.selling import speaks_of_buying
from extraction.blocks.model import PriceTable, View
from extraction.html.element import Element
from extraction.visual.tables import Cell, Row, Table

# How many rows from its price a card may reach.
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
            fewest = 1 if cards else 2
            if len(prices) >= fewest and _is_row_of_prices(view, prices):
                above = body.children[max(start, place - MAX_CARD_ROWS) : place]
                below = body.children[place + 1 : place + MAX_CARD_ROWS]
                cards += _cards(view, above, prices, below)
                start = place + 1
        if cards and body.parent:
            yield PriceTable(Table(body.parent, [(), (), ()], cards), COLUMNS, names_goods=True)


def _worded(view: View, row: Element) -> list[Element]:
    return [cell for cell in row.children if view.layout.has_text(cell)]


def _is_row_of_prices(view: View, cells: list[Element]) -> bool:
    others = [cell for cell in cells if not _is_a_price(view, cell)]
    return 2 * len(others) < len(cells) and all(
        speaks_of_buying(view.layout.runs_in(cell)[:1]) for cell in others
    )


def _is_a_price(view: View, cell: Element) -> bool:
    """It shows a price and names nothing."""
    tags = list(filter(is_price_tag, view.prices.within(cell)))
    if not tags:
        return False
    first = tags[0].runs[0]
    before = view.layout.runs[view.layout.run_starts[cell.index] : first.index]
    return not words_beside(first, tags[0]) and all(is_price_label(run.text) for run in before)


def _cards(
    view: View, above: list[Element], prices: list[Element], below: list[Element]
) -> list[Row]:
    """The first row of as many names, if they are pictured: plain words over prices are headers."""
    document, text = view.layout.document, view.layout.text
    for place, row in enumerate(above):
        names = _worded(view, row)
        if len(names) != len(prices) or len(set(map(text, names))) < len(names):
            continue
        if any(_is_a_price(view, one) for one in names):
            continue
        link = _link(view, names[0])
        upwards = reversed(above[: place + 1])
        # Only a link in common ties the names to pictures beneath them.
        downwards = above[place + 1 :] + below if link else []
        for other in (*upwards, *downwards):
            pictures = [cell for cell in other.children if document.first("img", cell)]
            if len(pictures) != len(names):
                continue
            if not link or _link(view, pictures[0]) in (link, None):
                stacks = zip(names, prices, pictures, strict=True)
                return [Row([Cell(one, text(one)) for one in stack]) for stack in stacks]
    return []


def _link(view: View, cell: Element) -> str | None:
    anchor = view.layout.document.first("a", cell)
    return anchor.attrs.get("href") if anchor else None
