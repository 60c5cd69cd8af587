"""The listing of one: a small category or a last page, where nothing repeats."""

from collections.abc import Callable

from extraction.blocks.listings.groups import Group
from extraction.blocks.listings.stretches import PICTURE, Survey, leads_on
from extraction.html.element import HEADINGS, Element

# A page with one card has few price tags, and a card is small.
MAX_TAGS = 6
MAX_CARD_RUNS = 40
ITEM_TAGS = ("li", "article", "tr")


def find_lone_card(
    survey: Survey, title: Element | None, is_content: Callable[[Element], bool]
) -> Group | None:
    """The block round the page's first price, when a link to another page names it."""
    tags = [price for price in survey.tags if is_content(price.element)]
    if not 0 < len(tags) <= MAX_TAGS:
        return None
    layout, card = survey.layout, None
    for block in (tags[0].element, *tags[0].element.ancestors()):
        size = layout.run_ends[block.index] - layout.run_starts[block.index]
        holds_title = title is not None and title in block and title.tag == "h1"
        if size > MAX_CARD_RUNS or block.tag in ("body", "main") or holds_title:
            break
        if card is None:
            card = block if _is_named_by_a_link(survey, block) else None
        elif _completes(survey, card, block):
            card = block
    return Group([survey.of(card)]) if card else None


def _is_named_by_a_link(survey: Survey, block: Element) -> bool:
    """The link is a heading, has a twin round the picture, or opens an item of a list."""
    layout = survey.layout
    document = layout.document
    links = [
        link
        for link in document.all("a", block)
        if leads_on(link)
        and (document.resolve(link.attrs["href"]) or "").partition("#")[0] != document.url
    ]
    pictured = {link.attrs["href"] for link in links if document.first("img", link)}
    for link in links:
        runs = layout.runs_in(link)
        if not runs or not survey.words(runs[0].index, runs[-1].index + 1):
            continue
        is_heading = any(run.element.closest(*HEADINGS) for run in runs)
        opens = runs[0].index == layout.run_starts[block.index]
        is_item = block.tag in ITEM_TAGS or document.first("img", block) is not None
        if is_heading or link.attrs["href"] in pictured or (opens and is_item):
            return True
    return False


def _completes(survey: Survey, card: Element, block: Element) -> bool:
    """The block adds the card's picture, or is the item of a list that the card fills."""
    inner, outer = survey.of(card), survey.of(block)
    if card.tag in ITEM_TAGS or outer.words > 2 * inner.words:
        return False
    return block.tag in ITEM_TAGS or outer.traits & PICTURE > inner.traits & PICTURE
