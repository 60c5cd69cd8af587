"""The listing of one: a small category or a last page, where nothing repeats."""

from extraction.blocks.listings.groups import Group
from extraction.blocks.listings.pieces import names_nothing
from extraction.blocks.listings.stretches import PICTURE, Survey, leads_on
from extraction.html.element import HEADINGS, Element
from extraction.vocabulary import fold, phrases

# A page with one card has few price tags, and a card is small.
MAX_TAGS = 6
MAX_CARD_RUNS = 40
MAX_PLAIN_CARD_LINES = 6
ITEM_TAGS = ("li", "article", "tr")


def find_lone_card(survey: Survey, title: Element | None, offers: list[Element]) -> Group | None:
    """The block round the first of the offers, when it stands for another page."""
    if not 0 < len(offers) <= MAX_TAGS:
        return None
    layout, card = survey.layout, None
    for block in (offers[0], *offers[0].ancestors()):
        size = layout.run_ends[block.index] - layout.run_starts[block.index]
        holds_title = title is not None and title in block
        is_page = block.tag in ("body", "main") or layout.document.first("h1", block) is not None
        if size > MAX_CARD_RUNS or is_page:
            break
        if card is None:
            links = _worded_links(survey, block)
            is_teaser = not holds_title and _is_a_teaser(survey, block, links)
            card = block if is_teaser or _is_named_by_a_link(survey, block, links) else None
        elif _completes(survey, card, block):
            card = block
    return Group([survey.of(card)]) if card else None


def _worded_links(survey: Survey, block: Element) -> list[Element]:
    document = survey.layout.document
    return [
        link
        for link in document.all("a", block)
        if leads_on(link)
        and survey.of(link).words
        and (document.resolve(link.attrs["href"]) or "").partition("#")[0] != document.url
    ]


def _is_named_by_a_link(survey: Survey, block: Element, links: list[Element]) -> bool:
    """The link is a heading, has a twin round the picture, or opens an item of a list."""
    layout, document = survey.layout, survey.layout.document
    pictured = {
        one.attrs.get("href") for one in document.all("a", block) if document.first("img", one)
    }
    is_small = len(layout.lines_in(block)) <= MAX_PLAIN_CARD_LINES
    is_item = is_small and (block.tag in ITEM_TAGS or document.first("img", block) is not None)
    for link in links:
        if names_nothing(layout.text(link)):
            continue
        runs = layout.runs_in(link)
        is_heading = any(run.element.closest(*HEADINGS) for run in runs)
        opens = runs[0].index == layout.run_starts[block.index]
        says_no_more = survey.of(block).words == survey.of(link).words and link is not block
        if is_heading or link.attrs["href"] in pictured or (opens and (is_item or says_no_more)):
            return True
    return False


def _is_a_teaser(survey: Survey, block: Element, links: list[Element]) -> bool:
    """It has a heading of its own, and sends the reader elsewhere for the details."""
    layout, onward = survey.layout, phrases("listings", "onward")
    is_headed = any(layout.document.first(tag, block) for tag in HEADINGS)
    return is_headed and any(onward.is_all_of(fold(layout.text(link))) for link in links)


def _completes(survey: Survey, card: Element, block: Element) -> bool:
    """The block adds the card's picture, or is the item of a list that the card fills."""
    inner, outer = survey.of(card), survey.of(block)
    if card.tag in ITEM_TAGS or outer.words > 2 * inner.words:
        return False
    return block.tag in ITEM_TAGS or outer.traits & PICTURE > inner.traits & PICTURE
