"""What a page is to someone who walks the site, and what it is called."""

import re

from extraction.blocks.model import View
from extraction.discovery.model import Role
from extraction.discovery.turns import Turns
from extraction.html.element import Element
from extraction.html.urls import is_home, same_page
from extraction.visual.layout import Layout
from extraction.vocabulary import fold

TITLE_TAGS = ("h1", "h2", "h3", "h4", "h5")
# The title is among the first headings of its rank.
MAX_HEADINGS = 4
MAX_OPENING_LINES = 40
MAX_TITLE_LENGTH = 200
# Between a page's name and its site's.
TITLE_BREAK = re.compile(r" [-|–—·»:]{1,2} |[|｜_]")
PERMALINK_MARKS = " ¶#§\uf0c1\u200b"


def role_of(view: View, turns: Turns) -> Role:
    """A page of a book sells nothing, whatever sums its examples show, unless it has a button."""
    has_button = view.subject is not None and view.subject.button is not None
    if view.kind == "detail":
        in_book = not has_button and (turns.is_book or bool(turns.preceding and turns.following))
        # A home page may show off one product, and still leads to all the others.
        url = view.layout.document.url
        return Role.TEXT if in_book or is_home(url) else Role.DETAIL
    if view.price_tables or any(listing.sells for listing in view.listings):
        return Role.LISTING if turns.is_book and not has_button else Role.CATALOGUE
    return Role.TEXT if view.kind == "other" else Role.LISTING


def find_title(view: View) -> tuple[str, Element | None]:
    """The page's name, and the element that shows it, if one does."""
    layout, document = view.layout, view.layout.document
    announced = fold(document.title)
    headings = [
        (text, heading)
        for tag in TITLE_TAGS
        for heading in document.all(tag)[:MAX_HEADINGS]
        if (text := _shown(layout, heading)) and (view.regions.is_content(heading) or tag == "h1")
    ]
    own = [
        pair
        for pair in headings
        if view.regions.is_content(pair[1]) and not _leads_off(layout, pair[1])
    ]
    # `<title>` names the page before its site, so the heading that begins it is the page's.
    for text, heading in (*own, *headings):
        if announced.startswith(fold(text)):
            return text, heading
    if own:
        return own[0]
    name = TITLE_BREAK.split(document.title)[0].strip()[:MAX_TITLE_LENGTH]
    lines = [line for line in layout.lines[:MAX_OPENING_LINES] if line.runs and line.text == name]
    plain = [line for line in lines if line.runs[0].link is None]
    return name, max(plain, key=lambda line: line.runs[0].style.size).element if plain else None


def _shown(layout: Layout, heading: Element) -> str:
    return layout.text(heading).strip(PERMALINK_MARKS)[:MAX_TITLE_LENGTH]


def _leads_off(layout: Layout, heading: Element) -> bool:
    """A heading that is a link is a logo or an entry, unless it only marks a place in a page."""
    link = layout.runs[layout.run_ends[heading.index] - 1].link
    if link is None or "#" in link.attrs["href"]:
        return False
    return not same_page(layout.document.resolve(link.attrs["href"]), layout.document.url)
