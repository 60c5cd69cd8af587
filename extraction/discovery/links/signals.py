"""Classing each link by the first signal that it gives."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from extraction.blocks.regions import SHELVES, Region
from extraction.discovery.addresses import acts, is_file, is_static, opens_account
from extraction.discovery.anchors import Anchor
from extraction.discovery.links.surroundings import Surroundings, shape_of
from extraction.discovery.model import Link, LinkKind, Role, Signal
from extraction.discovery.refinements import names_a_filter
from extraction.discovery.series import paging, same_series
from extraction.discovery.turns import direction_of, says_home
from extraction.vocabulary import phrases

FURNITURE = frozenset(Region) - {Region.CONTENT, *SHELVES}
SITE_WIDE = frozenset({Region.HEADER, Region.FOOTER})
# So many refinements of one listing are filters, whatever their parameters are called.
MANY_REFINEMENTS = 12
# No category has more subcategories than this beside its own products.
MAX_SECTIONS = 30
# What may stand before a link that opens an item: a bullet, a number, "Chapter 2:".
MARKER = re.compile(r"[\W_]*(?:\w{0,10}\s?[\dIVX]+[\d.]*\w?|[A-Za-z][.)][\d.]*)?[\W_]*")
MAX_MARKER_LENGTH = 20
BETWEEN_LINKS = " |·•/-–—[]"
MAX_ROW_RUNS = 200
LIST_TAGS = frozenset({"li", "dt", "td", "th", "h2", "h3", "h4", "h5", "h6"})
MIN_SERIES = 2
NOUGHT = re.compile(r"(?<![\d.,])0(?:[.,]0+)?(?![.,]?\d)")
MAX_SUB_PAGE_LABEL = 50
# What stands before such a heading is not yet the page's own.
TITLE_TAGS = ("h1", "h2")
# A script sends such a link as a form.
POSTING_ATTRIBUTES = frozenset({"data-method", "data-turbo-method", "hx-post", "hx-delete"})


def leads_to_file(anchor: Anchor, page: Surroundings) -> bool:
    """Images, documents and archives are not pages."""
    return is_file(anchor.url) or "download" in anchor.element.attrs


def leaves_site(anchor: Anchor, page: Surroundings) -> bool:
    return anchor.address.host != page.here.host


def has_acting_address(anchor: Anchor, page: Surroundings) -> bool:
    """`?add-to-cart=7` does something, whatever the link says."""
    if acts(anchor.url) or not POSTING_ATTRIBUTES.isdisjoint(anchor.element.attrs):
        return True
    return opens_account(anchor.url) and not _may_be_chapter(anchor, page)


def _may_be_chapter(anchor: Anchor, page: Surroundings) -> bool:
    """A manual has chapters called "Login" and "Compare", in plain files or in directories."""
    if page.role.sells:
        return False
    is_directory = anchor.url.endswith("/") and not anchor.address.parameters
    return is_static(anchor.url) or (is_directory and page.turns.has_neighbours)


def is_next_page(anchor: Anchor, page: Surroundings) -> bool:
    return anchor.url == page.pager.next_url


def is_later_page(anchor: Anchor, page: Surroundings) -> bool:
    return anchor.url in page.pager.later


def is_up_link(anchor: Anchor, page: Surroundings) -> bool:
    return anchor.url == page.turns.up


def is_crumb(anchor: Anchor, page: Surroundings) -> bool:
    return anchor.url in page.crumbs


def switches_edition(anchor: Anchor, page: Surroundings) -> bool:
    """A switcher is furniture; in the page's own text, such a link is one more of its contents."""
    is_switch = anchor.url in page.switches
    return is_switch and (bool(anchor.address.parameters) or is_furniture(anchor, page))


def leads_home(anchor: Anchor, page: Surroundings) -> bool:
    return anchor.address.is_home or says_home(anchor)


def has_acting_label(anchor: Anchor, page: Surroundings) -> bool:
    """Labels like "Add to basket" and "Log in" say what they do."""
    said = _action_in(anchor.label or anchor.tooltip)
    if said is None:
        return False
    is_harmless = said == "account" or anchor.region is Region.CONTENT
    return not (is_harmless and _may_be_chapter(anchor, page))


@lru_cache(maxsize=8192)
def _action_in(label: str) -> Literal["act", "account"] | None:
    is_empty_basket = phrases("navigation", "basket").starts(label) and NOUGHT.search(label)
    said = (phrases("navigation", name).starts(label) for name in ("act", "sign_out"))
    if is_empty_basket or any(said):
        return "act"
    return "account" if label in phrases("navigation", "account").all else None


def asks_of_visitor(anchor: Anchor, page: Surroundings) -> bool:
    """Labels like "Write a review" open a form, unless another link shows that it is a page."""
    return _opens_with("ask", anchor.label) and not _may_be_chapter(anchor, page)


@lru_cache(maxsize=8192)
def _opens_with(concept: str, label: str) -> bool:
    return phrases("navigation", concept).starts(label) is not None


def is_entry(anchor: Anchor, page: Surroundings) -> bool:
    """A listing exists to lead to its entries. One that sells nothing may be mere prose."""
    if anchor.url not in page.entries or anchor.element.index in page.cross_references:
        return False
    return page.role is Role.CATALOGUE or (
        is_listed(anchor, page) and not is_furniture(anchor, page)
    )


def is_earlier_page(anchor: Anchor, page: Surroundings) -> bool:
    """A pager's link has no title; `?p=7` with one is a page of its own."""
    if anchor.url in page.pager.earlier:
        return True
    if not paging(anchor.address).is_marked or anchor.url in page.refinements:
        return False
    is_titled = anchor.label[:1].isalpha() and anchor.label not in phrases("pagers", "previous").all
    has_pager = page.pager.next_url is not None or paging(page.here).is_marked
    return has_pager and not is_titled and same_series(anchor.address, page.here)


def is_filter(anchor: Anchor, page: Surroundings) -> bool:
    """It shows what this listing shows anyway: in part, or in another order."""
    names = page.refinements.get(anchor.url)
    if names is None or page.role in (Role.TEXT, Role.DETAIL):
        return False
    if anchor.region is Region.FILTER:
        return True
    if page.here.is_home:
        # One script may serve the whole site, and then any parameter names a page.
        return anchor.region is Region.CONTENT and all(map(names_a_filter, names))
    are_many = page.role is Role.CATALOGUE and len(page.refinements) >= MANY_REFINEMENTS
    return are_many or all(map(names_a_filter, names))


def leads_back(anchor: Anchor, page: Surroundings) -> bool:
    """It says "Back to", or leads to the index of this page's directory."""
    says_so = _opens_with("back", anchor.label) and not anchor.has_fragment
    return says_so or page.heads_own_directory(anchor)


def is_sub_page(anchor: Anchor, page: Surroundings) -> bool:
    """It promises more about this page's one thing, by its words or by its address."""
    if anchor.region in SITE_WIDE or anchor.region is Region.RELATED or page.role is Role.CATALOGUE:
        return False
    label, named = anchor.label, phrases("navigation", "sub_page")
    if page.turns.is_book or len(label) > MAX_SUB_PAGE_LABEL:
        return False
    if anchor.address.elaborates(page.here):
        if named.search(label) or phrases("navigation", "aspect").search(label):
            return True
        return page.role is Role.DETAIL and anchor.address.lies_beneath(page.here)
    says_so = named.search(label) if page.role is Role.DETAIL else named.is_all_of(label)
    return bool(says_so) and anchor.region is Region.CONTENT and not is_furniture(anchor, page)


def is_in_submenu(anchor: Anchor, page: Surroundings) -> bool:
    """A menu unfolds a page's children beneath its own item."""
    item = None if page.role is Role.DETAIL else page.outline.items.get(anchor.element.index)
    while item is not None and item not in page.outline.own:
        item = item.above
    return item is not None


def is_recommended(anchor: Anchor, page: Surroundings) -> bool:
    """Links under "Customers also bought" or "See also" lead across, not down."""
    aside = anchor.region in SHELVES
    index = anchor.element.index
    return aside or index in page.cross_references or index in page.within_offers


def is_variation(anchor: Anchor, page: Surroundings) -> bool:
    """It may be a filter or a section: an unknown parameter, or a path among many like it."""
    if anchor.url in page.refinements:
        return page.role in (Role.CATALOGUE, Role.DETAIL)
    if page.role is not Role.CATALOGUE:
        return False
    is_beneath = anchor.address.lies_beneath(paging(page.here).series) and not page.here.is_home
    return anchor.region is Region.FILTER or (is_beneath and page.count_beneath > MAX_SECTIONS)


def is_furniture(anchor: Anchor, page: Surroundings) -> bool:
    """It stands where a site repeats its links on every page."""
    index = anchor.element.index
    if index in page.menus or anchor.url in page.placed_elsewhere:
        return True
    if anchor.label in phrases("navigation", "aid").all and index not in page.outline.items:
        return True
    if index >= page.catalogue_end and not _may_be_tile(anchor, page):
        return True
    title = page.title
    if title and title.tag in TITLE_TAGS and anchor.element.end <= title.index:
        return True
    if title and anchor.region is Region.MENU:
        # A `<nav>` in the page's own text is its table of contents.
        text = title.closest("main", "article", "section")
        return text is None or anchor.element not in text
    return anchor.region in FURNITURE


def _may_be_tile(anchor: Anchor, page: Surroundings) -> bool:
    """A captioned picture after the goods is tried where breadcrumbs will tell if it belongs."""
    has_picture = page.view.layout.document.first("img", anchor.element) is not None
    return has_picture and bool(anchor.runs and page.breadcrumb)


def is_listed(anchor: Anchor, page: Surroundings) -> bool:
    """It is an item of the page's own content, and not a word in a sentence."""
    if page.role is Role.DETAIL:
        return False
    if not anchor.runs:
        return anchor.label[:1].isalnum()
    shape = shape_of(anchor)
    # A link into the middle of a page is a cross-reference, unless a list is made of such links.
    if anchor.has_fragment and anchor.element.index not in page.outline.items:
        return _fills_line(anchor) and page.line_shapes[shape] >= MIN_SERIES
    if _fills_line(anchor):
        return True
    line, offset = anchor.runs[0].line, anchor.runs[0].offset
    if offset > MAX_MARKER_LENGTH or not MARKER.fullmatch(line.text[: max(0, offset)]):
        return False
    return not LIST_TAGS.isdisjoint(shape) or page.line_shapes[shape] >= MIN_SERIES


def _fills_line(anchor: Anchor) -> bool:
    """Whether its line has nothing but links."""
    runs = anchor.runs[0].line.runs
    words = (run for run in runs if run.link is None and run.text.strip(BETWEEN_LINKS))
    return len(runs) <= MAX_ROW_RUNS and next(words, None) is None


def is_named_after_page(anchor: Anchor, page: Surroundings) -> bool:
    """Even in a sentence, a link from `ann.html` to `ann-cv.html` leads down."""
    is_chapter = page.turns.has_neighbours
    return not (page.role.sells or is_chapter) and anchor.address.elaborates(page.here)


def turns_to_neighbour(anchor: Anchor, page: Surroundings) -> bool:
    """A book's "Next" and "Previous" move between siblings."""
    is_turn = anchor.url in (page.turns.preceding, page.turns.following)
    return is_turn and direction_of(page.view.layout, anchor) is not None


# In the order in which they are asked.
SIGNALS: tuple[tuple[Signal, LinkKind, Callable[[Anchor, Surroundings], bool]], ...] = (
    (Signal.FILE, LinkKind.AWAY, leads_to_file),
    (Signal.OTHER_SITE, LinkKind.AWAY, leaves_site),
    (Signal.ACTING_ADDRESS, LinkKind.ACTION, has_acting_address),
    (Signal.NEXT_PAGE, LinkKind.NEXT, is_next_page),
    (Signal.PAGE_NUMBER, LinkKind.NEXT, is_later_page),
    (Signal.UP_LINK, LinkKind.UP, is_up_link),
    (Signal.BREADCRUMB, LinkKind.UP, is_crumb),
    (Signal.SWITCHER, LinkKind.MENU, switches_edition),
    (Signal.HOME, LinkKind.UP, leads_home),
    (Signal.ACTING_LABEL, LinkKind.ACTION, has_acting_label),
    (Signal.ENTRY, LinkKind.DOWN, is_entry),
    (Signal.FORM_LABEL, LinkKind.ACTION, asks_of_visitor),
    (Signal.EARLIER_PAGE, LinkKind.SIBLING, is_earlier_page),
    (Signal.FILTER, LinkKind.MENU, is_filter),
    (Signal.BACK, LinkKind.UP, leads_back),
    (Signal.NEIGHBOUR, LinkKind.SIBLING, turns_to_neighbour),
    (Signal.SUB_PAGE, LinkKind.DOWN, is_sub_page),
    (Signal.SUBMENU, LinkKind.DOWN, is_in_submenu),
    (Signal.RECOMMENDED, LinkKind.RELATED, is_recommended),
    (Signal.VARIATION, LinkKind.SIBLING, is_variation),
    (Signal.MENU, LinkKind.MENU, is_furniture),
    (Signal.CONTENTS, LinkKind.DOWN, is_listed),
    (Signal.BENEATH, LinkKind.DOWN, is_named_after_page),
)
# These hold only for an address in `Surroundings.singled_out`, which most links are not.
OF_FEW = frozenset(
    {Signal.NEXT_PAGE, Signal.PAGE_NUMBER, Signal.UP_LINK, Signal.BREADCRUMB, Signal.SWITCHER}
    | {Signal.ENTRY, Signal.FILTER, Signal.NEIGHBOUR}
)
COMMON_SIGNALS = tuple(row for row in SIGNALS if row[0] not in OF_FEW)
PRECEDENCE = {signal: place for place, signal in enumerate(Signal)}


def class_links(page: Surroundings) -> list[Link]:
    """One link for each address but the page's own, in the order of those that class them."""
    links: dict[str, Link] = {}
    for anchor in page.anchors:
        if anchor.address == page.here:
            continue
        link = _classed(anchor, page)
        known = links.setdefault(anchor.url, link)
        if PRECEDENCE[link.reason] < PRECEDENCE[known.reason]:
            del links[anchor.url]
            links[anchor.url], link, known = link, known, link
        known.text = known.text or link.text
        if link.reason is Signal.MENU:
            known.under = known.under or link.under
    return list(links.values())


def _classed(anchor: Anchor, page: Surroundings) -> Link:
    link = Link(anchor.url, anchor.text, LinkKind.RELATED, Signal.MENTION)
    for signal, kind, holds in SIGNALS if anchor.url in page.singled_out else COMMON_SIGNALS:
        if holds(anchor, page):
            link.kind, link.reason = kind, signal
            break
    if item := page.outline.items.get(anchor.element.index):
        link.under = item.under
    if page.view.options.explain:
        link.xpath = anchor.element.xpath
    return link
