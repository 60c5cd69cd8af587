"""Which of a page's markup is about its subject."""

from extraction.blocks.prices import Price
from extraction.blocks.subject.cards import Cards
from extraction.blocks.subject.names import SAME_NAME, likeness
from extraction.blocks.subject.surroundings import Surroundings
from extraction.blocks.subject.title import Title
from extraction.html.document import Document
from extraction.html.markup import Item, Markup
from extraction.html.markup.offers import offers_of, stated_prices
from extraction.vocabulary import fold

MIN_LIKENESS = 0.5
MAX_STRAYS = 3


def stated_products(document: Document, markup: Markup, title: Title) -> list[Item]:
    """Markup is about the subject when it holds its title or bears its name.

    The page's only product may also be nameless, or go by the page's name or address.
    """
    wanted, page_title = fold(title.text), fold(document.title)
    names = {
        item: fold(name.text) if (name := item.value("name")) else "" for item in markup.products
    }
    is_alone = len(set(names.values())) == 1 and (len(names) == 1 or all(names.values()))

    def fit(item: Item) -> float:
        name = names[item]
        is_akin = name in wanted or wanted in name or likeness(name, page_title) >= SAME_NAME
        is_own = is_alone and (is_akin or _is_at(item, document))
        return max(likeness(name, wanted), MIN_LIKENESS * is_own)

    fits = {item: fit(item) for item in names if title.element not in item.element}
    # Of several like names, only the likest is this product; the others are its relatives.
    least = max([MIN_LIKENESS, *fits.values()])
    return [item for item in names if fits.get(item, least) >= least]


def _is_at(product: Item, document: Document) -> bool:
    """Whether the product or its offer gives this page as its address."""
    stated = filter(None, (holder.value("url") for holder in offers_of(product)[:2]))
    return document.url is not None and any(
        document.resolve(one.text) == document.url for one in stated
    )


def priced_alike(markup: Markup, price: Price) -> list[Item]:
    """The only product in the markup may go by an internal name; its price gives it away."""
    only = markup.products if len(markup.products) == 1 else []
    return only if any(one.amount == price.amount for one in stated_prices(only)) else []


def own_strays(markup: Markup, around: Surroundings, cards: Cards) -> list[Item]:
    """The markup's offers that name no product, less those that stand with another product."""

    def is_own(stray: Item) -> bool:
        price = next(stated_prices([stray]), None)
        element = price.value.element if price else stray.element
        return not around.is_foreign(element) and element not in cards

    return list(filter(is_own, markup.strays[:MAX_STRAYS]))
