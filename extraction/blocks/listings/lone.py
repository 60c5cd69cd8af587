"""The listing of one: a small category or a last page, where nothing repeats."""

from extraction.blocks.listings.landmarks import Landmarks
from extraction.blocks.listings.pieces import names_nothing
from extraction.blocks.listings.selling import counts_products, is_no_good, speaks_of_buying
from extraction.blocks.listings.stretches import FEW, LINK, PICTURE, Group, Survey, leads_on
from extraction.blocks.measures import count_runs
from extraction.blocks.regions import SHELVES, Region
from extraction.html.element import HEADINGS, Element
from extraction.html.images import PICTURE_FILE
from extraction.html.urls import same_page
from extraction.vocabulary import fold, phrases

# A page with one card has few price tags, and a card is small.
MAX_PRICE_TAGS = 6
MAX_CARD_RUNS = 40
MAX_PLAIN_CARD_LINES = 6
MAX_OPENING_LINES = 20
ITEM_TAGS = ("li", "article", "tr")


def find_lone_card(landmarks: Landmarks, found: list[Group], selling: list[Group]) -> Group | None:
    """The one card under the title, when no group that sells stands there."""
    own = [group for group in selling if landmarks.region_of(group) is Region.CONTENT]
    # The lines of one card's price box may repeat, but they have no link or picture.
    own = [group for group in own if group.traits & (PICTURE | LINK) or len(group.members) > FEW]
    if any(landmarks.is_under_title(group.usual.elements[0]) for group in own):
        return None
    offers = _offers(landmarks)
    offers = list(filter(landmarks.is_under_title, offers)) or ([] if own else offers)
    card = _card_round(landmarks, offers[0]) if 0 < len(offers) <= MAX_PRICE_TAGS else None
    if card is None:
        return None
    member = landmarks.survey.of(card)
    others = (*own, *(group for group in found if len(group.members) > FEW))
    is_taken = any(group.holder_of(member.start) for group in others)
    return None if is_taken or is_no_good(landmarks.survey, member) else Group([member])


def _offers(landmarks: Landmarks) -> list[Element]:
    """The page's own price tags, or else where its opening says "Sold out" or "Call for price"."""
    tags = (price.element for price in landmarks.survey.price_tags)
    return list(filter(landmarks.regions.is_content, tags)) or [
        line.element
        for line in landmarks.own_lines[:MAX_OPENING_LINES]
        if speaks_of_buying(line.runs)
    ]


def _card_round(landmarks: Landmarks, offer: Element) -> Element | None:
    """The smallest block round the offer that reads as a card for another page, if any does."""
    survey, title = landmarks.survey, landmarks.title
    layout, card = survey.layout, None
    for block in (offer, *offer.ancestors()):
        size = count_runs(layout, block)
        holds_title = title is not None and title in block
        is_page = block.tag in ("body", "main") or layout.document.first("h1", block) is not None
        if size > MAX_CARD_RUNS or is_page or _holds_a_shelf(landmarks, block):
            break
        if card is None:
            links = _worded_links(survey, block)
            if _has_a_menu(links) or any(landmarks.regions.of(one) in SHELVES for one in links):
                break
            is_headed = not holds_title and any(layout.document.first(h, block) for h in HEADINGS)
            is_teaser = is_headed and (
                _says_more(survey, links)
                or _opens_with_a_mute_link(survey, block)
                or _is_counted(landmarks, block)
                or (bool(links) and title is not None and _is_captioned(survey, block))
            )
            card = block if is_teaser or _is_named_by_a_link(survey, block, links) else None
        elif _completes(survey, card, block):
            card = block
    return card


def _holds_a_shelf(landmarks: Landmarks, block: Element) -> bool:
    tags = landmarks.survey.price_tags
    return any(landmarks.regions.is_shelved_in(price.element, block) for price in tags)


def _worded_links(survey: Survey, block: Element) -> list[Element]:
    return [link for link in _links_away(survey, block) if survey.of(link).length]


def _links_away(survey: Survey, block: Element) -> list[Element]:
    document = survey.layout.document
    return [
        link
        for link in document.all("a", block)
        if leads_on(link) and not PICTURE_FILE.search(link.attrs["href"])
        if not same_page(document.resolve(link.attrs["href"]), document.url)
    ]


def _has_a_menu(links: list[Element]) -> bool:
    """Like headings that lead to different pages are no one card's."""
    heads = {(one.tag, link.attrs["href"]) for link in links if (one := link.closest(*HEADINGS))}
    return len(heads) > len({tag for tag, _ in heads})


def _opens_with_a_mute_link(survey: Survey, block: Element) -> bool:
    """A small block whose picture leads to another page needs no link on its name."""
    layout = survey.layout
    return len(layout.lines_in(block)) <= MAX_PLAIN_CARD_LINES and any(
        layout.run_ends[link.index] == layout.run_starts[block.index]
        for link in _links_away(survey, block)
    )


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
        says_no_more = survey.of(block).length == survey.of(link).length and link is not block
        if is_heading or link.attrs["href"] in pictured or (opens and (is_item or says_no_more)):
            return True
    return False


def _says_more(survey: Survey, links: list[Element]) -> bool:
    """A link sends the reader elsewhere for the details."""
    onward = phrases("listings", "onward")
    return any(onward.is_all_of(fold(survey.layout.text(link))) for link in links)


def _is_captioned(survey: Survey, block: Element) -> bool:
    """Its picture is called as its own heading is, which the page's title is not."""
    layout, document = survey.layout, survey.layout.document
    headings = {_words(layout.text(one)) for tag in HEADINGS for one in document.all(tag, block)}
    headings -= {_words(layout.text(one)) for one in document.all("h1")} | {""}
    return any(_words(one.attrs.get("alt", "")) in headings for one in document.all("img", block))


def _words(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _is_counted(landmarks: Landmarks, block: Element) -> bool:
    """Between the title and the block, the page says "1 product"."""
    layout, title = landmarks.survey.layout, landmarks.title
    start = layout.run_ends[title.index] if title else 0
    return counts_products(layout.runs[start : layout.run_starts[block.index]])


def _completes(survey: Survey, card: Element, block: Element) -> bool:
    """The block adds the card's picture, or is the item of a list that the card fills."""
    inner, outer = survey.of(card), survey.of(block)
    if card.tag in ITEM_TAGS or outer.length > 2 * inner.length:
        return False
    adds_picture = outer.traits & PICTURE and not inner.traits & PICTURE
    return block.tag in ITEM_TAGS or bool(adds_picture)
