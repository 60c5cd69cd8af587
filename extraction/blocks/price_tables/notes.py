"""What a page says, just above a table, of how its prices are counted."""

from extraction.blocks.model import View
from extraction.values.currencies import find_currency
from extraction.visual.areas import Line
from extraction.visual.tables import Table
from extraction.vocabulary import phrases

NOTE_LINES, MAX_NOTE_LENGTH = 3, 80


def note_on_prices(view: View, table: Table) -> str:
    """A caption or a line just above the table that names a currency: "Prices in EUR per ton"."""
    layout = view.layout
    header = next((cell.element for stack in table.headers for cell in stack), table.element)
    place = layout.lines_in(header)[0].index
    for line in reversed(layout.lines[max(0, place - NOTE_LINES) : place]):
        is_remark = len(line.text) <= MAX_NOTE_LENGTH and not view.prices.among(line.runs)
        if is_remark and _names_a_currency(view, line):
            return line.text
    return ""


def _names_a_currency(view: View, line: Line) -> bool:
    is_own = not line.hidden and view.regions.is_content(line.element) and not line.runs[0].link
    about = phrases("tables", "price_note").search(line.folded)
    return bool(is_own and about and find_currency(line.text, view.prices.conventions))
