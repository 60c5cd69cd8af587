"""Putting a page's title, price, button and markup together."""

from extraction.blocks.prices import Prices
from extraction.blocks.regions import Regions
from extraction.blocks.subject.buttons import Button, find_buttons
from extraction.blocks.subject.cards import Cards
from extraction.blocks.subject.claims import own_strays, priced_alike, stated_products
from extraction.blocks.subject.model import Subject
from extraction.blocks.subject.pricing import choose_price, weigh_prices
from extraction.blocks.subject.strength import judge_strength
from extraction.blocks.subject.surroundings import Surroundings
from extraction.blocks.subject.title import NEAR_LINES, Title, find_title, unshown_title
from extraction.html.markup import read_markup
from extraction.html.markup.offers import stated_prices
from extraction.html.markup.state import read_state
from extraction.visual.layout import Layout

MAX_BUTTON_LINES = 150
MAX_BUTTONS = 20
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
    stated = stated_products(layout.document, markup, title)
    cards = Cards(around, title.element)
    button = _own_button(around, cards, title, buttons)
    if button or stated or prices.all or not shown_title:
        shown = {price.amount for price in prices.all}
        stated += read_state(layout.document, title.text, shown)
    if not shown_title and not any(stated_prices(stated)):
        return None
    claims = [*stated, *own_strays(markup, around, cards), markup.open_graph]
    amounts = {one.amount for one in stated_prices(claims)}
    candidates = weigh_prices(around, cards, title, button, amounts)
    price = choose_price(prices, candidates, amounts, button is not None)
    if price and not stated:
        claims = [*priced_alike(markup, price), *claims]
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
