"""Putting a page's title, price and button together, and judging how strongly they offer."""

from extraction.blocks.prices import Price, Prices, Role
from extraction.blocks.prices.sales import lower_of_pair
from extraction.blocks.regions import Regions
from extraction.blocks.subject.buttons import Button, find_buttons
from extraction.blocks.subject.model import Subject
from extraction.blocks.subject.pricing import MIN_SCORE, weigh_prices
from extraction.blocks.subject.surroundings import Surroundings
from extraction.blocks.subject.title import NEAR_LINES, Title, find_title, likeness
from extraction.html.markup import Item, Markup, read_markup
from extraction.html.markup.offers import stated_prices
from extraction.values.stock import read_stock
from extraction.visual.layout import Layout
from extraction.vocabulary import fold, phrases

WEIGHTS = {
    "price_near": 0.5,
    "price_far": 0.25,
    "price_on_request": 0.5,
    "button": 0.35,
    "stock_remark": 0.2,
    "product_markup": 0.5,
    "product_page": 0.15,
    "article_markup": -0.3,
}
# Rows of like prices under a title may be a product's variants, or a price list.
REPEATED_STRENGTH = 0.6
MIN_LIKENESS = 0.5
MAX_BUTTON_LINES = 120
MAX_BUTTONS = 20
MAX_REMARK_LENGTH = 80
# A sum that scores this much stands where a price does.
WELL_PLACED = 2.5
WEAK_ROLES = (Role.MENTION, Role.UNSIGNED)


def find_subject(layout: Layout, prices: Prices, regions: Regions) -> Subject | None:
    """The page's subject; None when nothing on it looks like a title."""
    around = Surroundings(layout, prices, regions)
    buttons = find_buttons(layout)
    title = find_title(around, buttons)
    if title is None:
        return None
    markup = read_markup(layout.document)
    stated = _stated_products(markup, title)
    button = _own_button(around, title, buttons)
    amounts = {one.amount for one in stated_prices([*stated, *markup.strays, markup.open_graph])}
    candidates = weigh_prices(around, title, button, amounts)
    price = candidates[0].price if candidates and candidates[0].score >= MIN_SCORE else None
    if price:
        price = lower_of_pair(prices, price, amounts)
    block = title.element.parent or title.element
    for part in filter(None, (price, button)):
        block = block.common_ancestor(part.element)
    signals = _remarks(around, title) | _claims(markup, stated) | {"button": button is not None}
    if price and price.role not in WEAK_ROLES:
        is_near = abs(around.distance(title.line, price.line)) <= NEAR_LINES
        signals["price_near" if is_near and candidates[0].score >= WELL_PLACED else "price_far"] = (
            True
        )
    signals["price_far"] = signals.get("price_far") or (
        price is not None and price.role in WEAK_ROLES and button is not None
    )
    return Subject(
        title=title.text,
        element=title.element,
        line=title.line,
        block=block,
        candidates=candidates,
        price=price,
        button=button.element if button else None,
        stated=stated,
        around=around,
        strength=_strength(around, title, price, signals),
    )


def _stated_products(markup: Markup, title: Title) -> list[Item]:
    """Markup is about the subject when it bears its name, holds its title or has no name."""
    wanted = fold(title.text)
    fits = []
    for item in markup.products:
        name = item.value("name")
        folded = fold(name.text) if name else ""
        if title.element in item.element:
            fits.append((1.0, item))
        elif not name:
            fits.append((MIN_LIKENESS * (len(markup.products) == 1), item))
        else:
            is_part = len(markup.products) == 1 and (folded in wanted or wanted in folded)
            fits.append((max(likeness(folded, wanted), MIN_LIKENESS * is_part), item))
    # Of several like names, only the likest is this product; the others are its relatives.
    best = max((fit for fit, item in fits if title.element not in item.element), default=0.0)
    return [item for fit, item in fits if fit >= max(best, MIN_LIKENESS)]


def _own_button(around: Surroundings, title: Title, buttons: list[Button]) -> Button | None:
    def remoteness(button: Button) -> int:
        distance = around.distance(title.line, button.line)
        return distance if distance >= 0 else NEAR_LINES - 4 * distance

    for button in sorted(buttons, key=remoteness)[:MAX_BUTTONS]:
        if remoteness(button) > MAX_BUTTON_LINES:
            break
        if not around.is_foreign(button.element) and not around.in_card(
            button.element, title.element
        ):
            return button
    return None


def _remarks(around: Surroundings, title: Title) -> dict[str, bool]:
    """Under its title an offer says whether it is in stock, or how to learn its price."""
    lines = around.layout.lines[title.line.index + 1 : title.line.index + NEAR_LINES]
    on_request = phrases("prices", "on_request")
    signals = {}
    for line in lines:
        if line.hidden or len(line.text) > MAX_REMARK_LENGTH:
            continue
        name = "price_on_request" if on_request.search(line.folded) else None
        name = name or ("stock_remark" if read_stock(line.folded) else None)
        element = line.runs[0].element
        if (
            name
            and around.regions.is_content(element)
            and not around.in_card(element, title.element)
        ):
            signals[name] = True
    return signals


def _claims(markup: Markup, stated: list[Item]) -> dict[str, bool]:
    return {
        "product_markup": bool(stated),
        "product_page": "product" in markup.open_graph.types,
        "article_markup": markup.is_article and not stated,
    }


def _strength(
    around: Surroundings, title: Title, price: Price | None, signals: dict[str, bool]
) -> float:
    strength = min(max(sum(WEIGHTS[name] for name, holds in signals.items() if holds), 0.0), 1.0)
    if price and not signals["product_markup"] and around.is_repeated(price.element, title.element):
        return min(strength, REPEATED_STRENGTH)
    return strength
