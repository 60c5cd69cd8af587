"""Pages that hold something back until the visitor has consented, said their age or signed in."""

from extraction.blocks.glance import Glance, shows_price
from extraction.blocks.model import View
from extraction.html.element import Element
from extraction.vocabulary import fold, phrases

# What a gate may have beside its question: a heading, a logo, a link to the terms.
MAX_OTHER_TEXT = 120
MAX_OTHER_LINKS = 3
MAX_OTHER_IMAGES = 1
MAX_ANSWER_LENGTH = 60


def is_gate(glance: Glance) -> bool:
    """Whether the question is all that the page has. Over a page, it is only a banner."""
    view, document = glance.view, glance.document
    if any(listing.sells for listing in view.listings) or shows_price(view):
        return False
    box = _find_question(glance)
    if box is None:
        return False
    others = [line for line in glance.lines if line.runs[0].element not in box]
    links, images = (
        [one for one in document.all(tag) if one not in box and glance.shows(one)]
        for tag in ("a", "img")
    )
    if len(links) > MAX_OTHER_LINKS or len(images) > MAX_OTHER_IMAGES:
        return False
    if sum(len(line.text) for line in others) > MAX_OTHER_TEXT:
        return False
    has_menu = sum(link not in box for link in document.all("a")) > MAX_OTHER_LINKS
    return not has_menu or _stands_for_content(glance, box)


def hides_prices(view: View) -> bool:
    """Whether "Log in to see prices" stands in the page's content, and no price does."""
    if shows_price(view):
        return False
    price, login = phrases("obstacles", "price_word"), phrases("obstacles", "sign_in_word")
    return any(
        len(line.folded) <= MAX_OTHER_TEXT
        and login.search(line.folded)
        and price.search(line.folded)
        and view.regions.is_content(line.runs[0].element)
        for line in view.layout.lines
        if line.runs and not line.hidden
    )


def _find_question(glance: Glance) -> Element | None:
    """The box that holds both the question and a way to say yes."""
    layout, says = glance.view.layout, phrases("obstacles", "gate_says")
    asking = (
        one for one in layout.lines if one.runs and not one.hidden and says.search(one.folded)
    )
    line = next((one for one in asking if not all(run.link for run in one.runs)), None)
    if line is None:
        return None
    controls = (one for tag in ("button", "input", "a") for one in glance.document.all(tag))
    answers = [one for one in controls if one.index > line.element.index and _agrees(glance, one)]
    answer = min(answers, key=lambda one: one.index, default=None)
    return line.element.common_ancestor(answer) if answer else None


def _agrees(glance: Glance, control: Element) -> bool:
    layout = glance.view.layout
    is_button = control.attrs.get("type", "").lower() in ("submit", "button")
    label = fold(layout.text(control) or (control.attrs.get("value", "") if is_button else ""))
    if layout.style(control).hidden or len(label) > MAX_ANSWER_LENGTH:
        return False
    return phrases("obstacles", "gate_answer").search(label) is not None


def _stands_for_content(glance: Glance, box: Element) -> bool:
    """Among the site's menus, a gate has the place of the content, or gives the page its title."""
    document, says = glance.document, phrases("obstacles", "gate_says")
    if says.search(fold(document.title)):
        return True
    main, heading = document.first("main"), document.first("h1")
    if heading is None:
        return main is not None and box in main
    return heading in box or says.search(fold(glance.view.layout.text(heading))) is not None
