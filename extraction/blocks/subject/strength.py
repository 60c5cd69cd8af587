"""How surely a page is about one thing on offer."""

from extraction.blocks.prices import Price, Role
from extraction.blocks.subject.model import Subject
from extraction.blocks.subject.title import NEAR_LINES
from extraction.html.markup import read_markup
from extraction.schemas import load_schema
from extraction.values.characters import has_digit
from extraction.values.ratings import find_review_count
from extraction.values.stock import read_stock
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

WEIGHTS = {
    "price_tag": 0.5,
    "some_price": 0.25,
    "price_on_request": 0.5,
    "button": 0.35,
    "order_form": 0.15,
    "quote": 0.25,
    "reviews": 0.1,
    "stock_remark": 0.25,
    "product_code": 0.3,
    "product_markup": 0.5,
    "product_page": 0.15,
    "article_markup": -0.3,
}
# Rows of like prices under a title may be a product's variants, or a price list.
REPEATED_STRENGTH = 0.6
# A remark on the offer may stand this many lines above the title.
LINES_ABOVE = 2
MAX_REMARK_LENGTH = 80
# A price tag has no more other characters than this on its line, its label aside.
MAX_TAG_WORDING = 40
WEAK_ROLES = (Role.MENTION, Role.UNSIGNED)
# A code alone, such as an ISBN in a review, offers nothing; these are a shop's own.
SHOP_CODES = ("sku",)


def judge_strength(subject: Subject) -> float:
    """From 0 to 1."""
    if phrases("offers", "search_title").search(fold(subject.title)):
        return 0.0
    markup = read_markup(subject.around.layout.document)
    price = subject.price
    is_tagged = price is not None and _is_tag(subject, price)
    signals = _remarks(subject) | {
        "price_tag": is_tagged,
        "some_price": bool(
            price and not is_tagged and (subject.button or price.role not in WEAK_ROLES)
        ),
        "button": subject.button is not None,
        "order_form": price is None and subject.button_count == 1 and _has_order_form(subject),
        "product_markup": bool(subject.stated),
        "product_page": "product" in markup.open_graph.types,
        "article_markup": markup.is_article and not subject.stated,
    }
    strength = min(max(sum(WEIGHTS[name] for name, holds in signals.items() if holds), 0.0), 1.0)
    is_one_offer = subject.stated or (subject.button and subject.button_count == 1)
    if price and not is_one_offer and subject.cards.is_in_row(price.element):
        return min(strength, REPEATED_STRENGTH)
    return strength


def _is_tag(subject: Subject, price: Price) -> bool:
    """A price tag stands by itself, close to the title or the button unless it is labelled."""
    around = subject.around
    is_near = abs(around.distance(subject.line, price.line)) <= NEAR_LINES
    signals = subject.candidates[0].signals
    is_marked = "labelled" in signals or "beside_a_former_price" in signals
    is_own = around.regions.is_content(price.element)
    is_placed = "near_the_button" in signals or (is_own and (is_near or is_marked))
    return price.role not in WEAK_ROLES and price.stray_length <= MAX_TAG_WORDING and is_placed


def _has_order_form(subject: Subject) -> bool:
    """A real button just under a title sells that thing, even when no price is given."""
    button = subject.button
    return bool(button and button.tag != "a" and subject.around.size(subject.block) <= NEAR_LINES)


def _remarks(subject: Subject) -> dict[str, bool]:
    """By its title an offer gives its code, its stock, or how to learn its price."""
    around, place = subject.around, subject.line.index
    signals = {}
    for line in around.layout.lines[max(place - LINES_ABOVE, 0) : place + NEAR_LINES]:
        if line is subject.line or line.hidden or len(line.text) > MAX_REMARK_LENGTH:
            continue
        name, element = _remark(line), line.runs[0].element
        if name and around.regions.is_content(element) and element not in subject.cards:
            signals[name] = True
    return signals


def _remark(line: Line) -> str | None:
    if phrases("prices", "on_request").search(line.folded):
        return "price_on_request"
    if phrases("offers", "quote").starts(line.folded):
        return "quote"
    if read_stock(line.folded):
        return "stock_remark"
    if find_review_count(line.folded) is not None:
        return "reviews"
    label, colon, value = line.folded.partition(":")
    if colon and has_digit(value):
        found = load_schema("product").terminology.exact(label)
        return "product_code" if found and found.meaning.name in SHOP_CODES else None
    return None
