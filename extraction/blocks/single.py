"""Whether a page is about one thing on offer, when it also lists or tables others."""

from itertools import islice

from extraction.blocks.apart import MAX_NEIGHBOURS, MAX_OWN_LINES, is_in_an_entry, offers_apart
from extraction.blocks.listings.price_tags import is_price_tag
from extraction.blocks.model import Entry, Listing, PriceTable, View
from extraction.blocks.prices import Price
from extraction.blocks.regions import Region
from extraction.blocks.subject import Subject
from extraction.html.element import HEADINGS
from extraction.html.urls import is_home
from extraction.schemas import load_schema
from extraction.visual.layout import Layout
from extraction.visual.tables import Table
from extraction.vocabulary import fold, phrases

# A subject this strong is the page's point whatever is listed beside it.
SURE = 0.8
# A line this long tells a story.
STORY_LINE = 250
OPTION_TERMS = ("size", "color", "min_quantity")
CODES = ("sku", "mpn", "gtin", "gtin13", "isbn", "productid")


def is_plainly_detail(view: View, price_tables: list[PriceTable]) -> bool:
    """A sure offer under the page's own main heading: no listing could outweigh it."""
    subject = view.subject
    if subject is None or not _is_sure(subject) or _is_a_price_list(subject, price_tables):
        return False
    own = (one for one in view.prices.all if one.is_asked and view.regions.is_content(one.element))
    if not subject.stated and is_home(view.layout.document.url):
        return False
    if not subject.stated and len({price.line for price in islice(own, 2 * MAX_NEIGHBOURS)}) > 1:
        return False
    return subject.element.closest("h1") is not None and len(view.layout.document.all("h1")) == 1


def is_detail(view: View, goods: list[Listing], price_tables: list[PriceTable]) -> bool:
    """One thing is on offer, and whatever else is priced is its options or its neighbours."""
    subject = view.subject
    if subject is None or not subject.is_offer or _is_a_price_list(subject, price_tables):
        return False
    entries = [entry for listing in goods for entry in listing.entries]
    if len(entries) > 1 and _is_titled_by_an_entry(view.layout, subject, entries):
        return False
    if not subject.stated and _is_priced_after(subject, entries):
        return False
    if _is_sure(subject) and not _is_bought_in_an_entry(subject, entries):
        return bool(subject.stated) or not _is_priced_by_an_entry(subject, entries)
    if subject.price and not subject.stated and not _could_be_own(view, subject, subject.price):
        return False
    return not entries or _has_a_code(subject) or offers_apart(view, subject, entries)


def _is_sure(subject: Subject) -> bool:
    """A sum in the middle of a story is no offer, even with a button somewhere below."""
    is_told = subject.price is not None and _is_in_a_story(subject.price)
    return subject.strength >= SURE and (bool(subject.stated) or not is_told)


def _is_in_a_story(price: Price) -> bool:
    style = price.figure.style
    return len(price.line.text) > STORY_LINE and style == price.line.runs[0].style


def _is_a_price_list(subject: Subject, price_tables: list[PriceTable]) -> bool:
    return not subject.stated and any(_holds_the_offers(subject, one) for one in price_tables)


def _holds_the_offers(subject: Subject, priced: PriceTable) -> bool:
    """The only prices are those of its rows, and no one button buys whichever row is chosen."""
    table = priced.table.element
    if subject.price and subject.price.element not in table:
        return False
    has_one_button = subject.button is not None and subject.button not in table
    return priced.names_goods or not (has_one_button or _lists_options(priced.table))


def _could_be_own(view: View, subject: Subject, price: Price) -> bool:
    """A sum in a sentence, in the basket or in a table of other figures offers nothing."""
    if _is_in_a_story(price) or not is_price_tag(price):
        return False
    if view.regions.of(price.element) is Region.BASKET:
        return False
    if not subject.button and price.is_of_something_else and _is_among_like_items(view, price):
        return False
    return subject.button is not None or not any(
        price.element in table.element and not _lists_options(table)
        for table in view.tables
        if table.has_headers and len(table.rows) > 1
    )


def _is_among_like_items(view: View, price: Price) -> bool:
    """It is one item of a list of costs: "Flights: $820", "Food: $410"."""
    item = price.element.closest("li")
    sums = view.prices.within(item.parent)[:MAX_NEIGHBOURS] if item and item.parent else []
    return sum(one.is_asked and one.is_of_something_else for one in sums) >= MAX_OWN_LINES


def _lists_options(table: Table) -> bool:
    """Its rows are the sizes, colours or quantities of one thing."""
    schema, quantity = load_schema("product"), phrases("tables", "quantity")
    return any(
        quantity.search(fold(label))
        or ((term := schema.term_for(label)) and term.name in OPTION_TERMS)
        for label in table.labels[:1]
    )


def _is_titled_by_an_entry(layout: Layout, subject: Subject, entries: list[Entry]) -> bool:
    """On a listing with no title, the first product's name passes for one."""
    is_only_h1 = subject.element.closest("h1") and len(layout.document.all("h1")) < len(entries)
    is_page_s = bool(subject.stated) and fold(subject.title) in fold(layout.document.title)
    return not (is_only_h1 or is_page_s) and any(subject.element in entry for entry in entries)


def _is_bought_in_an_entry(subject: Subject, entries: list[Entry]) -> bool:
    """A button in one of many entries that each have one is that entry's."""
    button, is_many = subject.button, min(len(entries), subject.button_count) > MAX_NEIGHBOURS
    return is_many and not subject.stated and any(button in one for one in entries if button)


def _is_priced_after(subject: Subject, entries: list[Entry]) -> bool:
    """A whole shelf of goods between a title and a price shows that the title is the shelf's."""
    if subject.price is None:
        return False
    start, end = subject.line.runs[0].index, subject.price.figure.index
    return sum(start < one.runs[0].index < end for one in entries if one.link) > MAX_NEIGHBOURS / 2


def _is_priced_by_an_entry(subject: Subject, entries: list[Entry]) -> bool:
    """Its price is that of one of several things, each with its own heading, page or button."""
    if len(entries) < 2 or not subject.price or not is_in_an_entry(subject.price, entries):
        return False
    button = subject.button
    if button and subject.button_count == 1 and len(entries) <= MAX_OWN_LINES:
        return False
    is_bought_apart = button is not None and any(button in entry for entry in entries[:-1])
    return is_bought_apart or all(
        entry.link or (entry.name_element and entry.name_element.closest(*HEADINGS))
        for entry in entries
    )


def _has_a_code(subject: Subject) -> bool:
    """Categories pose as products in their markup to get stars, but give themselves no code."""
    return any(item.value(code) for item in subject.stated for code in CODES)
