"""Putting a page's title, price, button and markup together."""

from extraction.blocks.prices import Price, Prices
from extraction.blocks.regions import Regions
from extraction.blocks.subject.buttons import Button, find_buttons
from extraction.blocks.subject.cards import Cards
from extraction.blocks.subject.model import Subject
from extraction.blocks.subject.pricing import choose_price, weigh_prices
from extraction.blocks.subject.strength import judge_strength
from extraction.blocks.subject.surroundings import Surroundings
from extraction.blocks.subject.title import (
    NEAR_LINES,
    SAME_NAME,
    Title,
    find_title,
    likeness,
    unshown_title,
)
from extraction.html.markup import Item, Markup, read_markup
from extraction.html.markup.offers import stated_prices
from extraction.html.markup.state import read_state
from extraction.visual.layout import Layout
from extraction.vocabulary import fold

MIN_LIKENESS = 0.5
MAX_BUTTON_LINES = 150
MAX_BUTTONS = 20
MAX_STRAYS = 3
# A button above the title is as far off as one this many times further below it.
ABOVE_FACTOR = 4


def find_subject(layout: Layout, prices: Prices, regions: Regions) -> Subject | None:
    """The page's subject; None when nothing on it looks like a title."""
    around = Surroundings(layout, prices, regions)
    buttons = find_buttons(layout)
    shown_title = find_title(around, buttons)
    title = shown_title or unshown_title(layout)
    if title is None:
        return None
    markup = read_markup(layout.document)
    stated = _stated_products(markup, title, fold(layout.document.title))
    cards = Cards(around, title.element)
    button = _own_button(around, cards, title, buttons)
    if button or stated or prices.all or not shown_title:
        shown = {price.amount for price in prices.all}
        stated += read_state(layout.document, title.text, shown)
    if not shown_title and not any(stated_prices(stated)):
        return None
    strays = [item for item in markup.strays[:MAX_STRAYS] if _is_own(item, around, cards)]
    claims = [*stated, *strays, markup.open_graph]
    amounts = {one.amount for one in stated_prices(claims)}
    candidates = weigh_prices(around, cards, title, button, amounts)
    price = choose_price(prices, candidates, amounts, button is not None)
    if price and not stated:
        claims = [*_priced_alike(markup, price), *claims]
    block = title.element.parent or title.element
    for part in (one.element for one in (price, button) if one):
        block = block.common_ancestor(part)
    subject = Subject(
        title=title.text,
        element=title.element,
        line=title.line,
        block=block,
        candidates=candidates,
        price=price,
        button=button.element if button else None,
        button_count=len(buttons),
        stated=stated,
        claims=claims,
        around=around,
        cards=cards,
    )
    subject.strength = judge_strength(subject)
    return subject


def _stated_products(markup: Markup, title: Title, page_title: str) -> list[Item]:
    """Markup is about the subject when it holds its title or bears its name.

    The page's only product may also be nameless, or go by the page's name.
    """
    wanted = fold(title.text)
    names = {
        item: fold(one.text) if (one := item.value("name")) else "" for item in markup.products
    }
    is_alone = len(set(names.values())) == 1 and (len(names) == 1 or all(names.values()))

    def fit(name: str) -> float:
        is_akin = name in wanted or wanted in name or likeness(name, page_title) >= SAME_NAME
        return max(likeness(name, wanted), MIN_LIKENESS * (is_alone and is_akin))

    fits = {item: fit(name) for item, name in names.items() if title.element not in item.element}
    # Of several like names, only the likest is this product; the others are its relatives.
    least = max(MIN_LIKENESS, *fits.values(), 0.0)
    return [item for item in names if fits.get(item, least) >= least]


def _priced_alike(markup: Markup, price: Price) -> list[Item]:
    """The only product in the markup may go by an internal name; its price gives it away."""
    only = markup.products if len(markup.products) == 1 else []
    return only if any(one.amount == price.amount for one in stated_prices(only)) else []


def _is_own(stray: Item, around: Surroundings, cards: Cards) -> bool:
    """An offer that names no product is the subject's, unless it stands with another."""
    price = next(stated_prices([stray]), None)
    element = price.value.element if price else stray.element
    return not around.is_foreign(element) and element not in cards


def _own_button(
    around: Surroundings, cards: Cards, title: Title, buttons: list[Button]
) -> Button | None:
    def remoteness(button: Button) -> int:
        distance = around.distance(title.line, button.line)
        return distance if distance >= 0 else NEAR_LINES - ABOVE_FACTOR * distance

    for button in sorted(buttons, key=remoteness)[:MAX_BUTTONS]:
        if remoteness(button) > MAX_BUTTON_LINES:
            break
        if not around.is_foreign(button.element) and button.element not in cards:
            return button
    return None
