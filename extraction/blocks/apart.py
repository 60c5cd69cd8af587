"""Whether a title and a price make an offer of their own, apart from the goods listed by them."""

from decimal import Decimal

from extraction.blocks.measures import is_marked
from extraction.blocks.model import Entry, View
from extraction.blocks.prices import Price, Role
from extraction.blocks.prices.sales import neighbours
from extraction.blocks.subject import Subject
from extraction.blocks.subject.model import OFFERED
from extraction.html.urls import is_home
from extraction.values.characters import contains_colon
from extraction.values.stock import read_stock
from extraction.vocabulary import phrases

# With nothing but a price to show for it, a product has no more neighbours than this.
MAX_NEIGHBOURS = 8
# So many priced lines may be one product's: its price, a member's, an instalment.
MAX_OWN_LINES = 3
# So many lines of plain text describe a thing.
DESCRIBED_LINES = 15
# The ends of a slider stand this close, and differ more than a sale price from the former one.
SLIDER_RUNS, SLIDER_RATIO = 2, 2


def offers_apart(view: View, subject: Subject, entries: list[Entry]) -> bool:
    """The subject makes an offer of its own, outside the listing."""
    layout, price = view.layout, subject.price
    if subject.button and subject.button.index < entries[0].elements[0].index:
        return True
    if price is None:
        return _explains_no_price(view, subject, entries[0])
    if is_in_an_entry(price, entries):
        return _are_options(subject, price, entries)
    if not subject.stated and (
        is_home(layout.document.url) or _is_beside_the_listing(subject, price, entries)
    ):
        return False
    if _is_described_first(view, subject, price, entries[0]):
        return True
    if not subject.stated and _belongs_to_the_listing(view, price):
        return False
    stands_out = is_marked(layout, price.figure.style) or _is_by_the_title(subject, price)
    return subject.strength > OFFERED or stands_out or len(entries) <= MAX_NEIGHBOURS


def _explains_no_price(view: View, subject: Subject, first: Entry) -> bool:
    """Before the other goods it says that its price is to be asked for, or that it is sold out."""
    between = view.layout.lines[subject.line.index : first.runs[0].line.index]
    # With no button or markup, only its own code and stock can have made it an offer.
    may_be_sold_out = not subject.button and not subject.stated
    asks = phrases("prices", "on_request")
    return any(
        asks.search(line.folded) or (may_be_sold_out and read_stock(line.folded))
        for line in between
    )


def _is_beside_the_listing(subject: Subject, price: Price, entries: list[Entry]) -> bool:
    """The title is nearer to the goods under it than to a price in some box before it."""
    distance = subject.around.distance
    return distance(price.line, subject.line) > distance(subject.line, entries[0].runs[0].line) > 0


def _is_described_first(view: View, subject: Subject, price: Price, first: Entry) -> bool:
    """Whether much prose follows the price before any other goods. A listing has filters there."""
    layout = view.layout
    lines = layout.lines[price.line.index : first.runs[0].line.index]
    shown = [line.runs[0] for line in lines if not line.hidden]
    told = [run for run in shown if not run.link and not run.element.closest("label")]
    is_narrow = (price.high or 0) <= SLIDER_RATIO * price.amount
    is_one_price = is_narrow and not price.is_of_something_else and not _amounts_beside(view, price)
    is_under_title = price.line.index >= subject.line.index and not price.figure.link
    return is_one_price and is_under_title and len(told) >= max(DESCRIBED_LINES, len(shown) / 2)


def _amounts_beside(view: View, price: Price) -> list[Decimal]:
    """The sums next to the price, which may be the other end of a filter's slider."""
    near = neighbours(view.prices, price, SLIDER_RUNS)
    return [one.amount for one in near if one.is_asked or not one.amount]


def _is_by_the_title(subject: Subject, price: Price) -> bool:
    """Straight under or over the main heading, with no other name between, a sum is its price."""
    is_next = abs(subject.around.distance(subject.line, price.line)) <= 1
    return is_next and not price.before and subject.element.closest("h1") is not None


def _belongs_to_the_listing(view: View, price: Price) -> bool:
    """Whether the sum filters or heads a listing: a range, a link, a slider, "Gifts under $20"."""
    if price.high or price.figure.link or price.is_of_something_else:
        return True
    if price.label and view.regions.is_content(price.element):
        return False
    ends = (sorted((other, price.amount)) for other in _amounts_beside(view, price))
    is_far_apart = any(high > SLIDER_RATIO * low for low, high in ends)
    return is_far_apart or not view.regions.is_content(price.element)


def _are_options(subject: Subject, price: Price, entries: list[Entry]) -> bool:
    """Priced rows with no pages or pictures are a stated product's sizes, or its price lines."""
    if any(entry.link or entry.image for entry in entries):
        return False
    among = subject.around.prices.among
    asking = [one for one in entries if any(sum_.role is Role.CURRENT for sum_ in among(one.runs))]
    are_lines = len(entries) <= MAX_OWN_LINES and all(len(one.lines) == 1 for one in entries)
    return bool(subject.stated) or len(asking) == 1 or (are_lines and _is_only_labelled(price))


def _is_only_labelled(price: Price) -> bool:
    """Whether the price has one label before it. A line with several is a whole offer."""
    return price.label is not None and not contains_colon(price.label[:-1])


def is_in_an_entry(price: Price, entries: list[Entry]) -> bool:
    return any(one.runs[0].index <= price.figure.index <= one.runs[-1].index for one in entries)
