"""Pages that leave their content, or a part of it, for scripts to put in."""

import re
from collections.abc import Callable, Iterator

from extraction.blocks.glance import Glance, shows_price
from extraction.blocks.measures import SCRIPTED_LINKS, count_runs
from extraction.blocks.model import View
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.values.characters import DIGIT
from extraction.vocabulary import fold, phrases

SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")
CONTAINERS = frozenset(("div", "main", "section", "article", "ul", "ol", "table", "tbody"))
MEDIA = ("img", "iframe", "frame", "video", "object", "embed", "canvas")
NAME_WORDS = re.compile(r"[A-Z]?[a-z]+")
# The most characters in a label such as "Loading products…".
MAX_LABEL_LENGTH = 40
# An unfilled price may show a label and a currency sign.
RUNS_IN_A_SLOT = 2
# How many elements after the last entry may be the mark that calls for more.
NEAR_THE_END = 5
# A script that loads as the reader scrolls has one of each.
WATCHES_SCROLLING = re.compile(r"""IntersectionObserver|onscroll|["']scroll["']|\.scroll\(""")
ASKS_THE_SERVER = re.compile(r"fetch\(|XMLHttpRequest|\.ajax\(|\.getJSON\(|\$\.(?:get|post)\(")


def is_shell(glance: Glance) -> bool:
    """Whether scripts supply all that the page is about."""
    view = glance.view
    if view.kind in ("list", "table") or "refresh" in glance.document.meta:
        return False
    if not glance.is_brief or not _scripts(glance.document):
        return False
    return sum(weight for signal, weight in SHELL_SIGNS.items() if signal(glance)) >= THRESHOLD


def awaits_script(view: View) -> bool:
    """Whether a browser would show prices or entries that the page, as it was sent, lacks."""
    document = view.layout.document
    if not _scripts(document):
        return False
    if grows_by_script(view):
        return True
    if view.kind != "other" and shows_price(view):
        return False
    return any(_is_price_slot(element, view) for element in _in_content(view)) or _has_mount(view)


def grows_by_script(view: View) -> bool:
    """Whether its goods end in "Load more", or go on as the reader scrolls."""
    sells = any(listing.sells for listing in view.listings)
    return sells and (_offers_more(view) or _scrolls_on(view))


def blank(glance: Glance) -> bool:
    """There is nothing to read, to look at or to follow."""
    document = glance.document
    has_media = any(document.all(tag) for tag in MEDIA)
    return not glance.lines and not has_media and not document.all("a")


def only_headed(glance: Glance) -> bool:
    """Under its heading there is nothing but a box, which has a name for scripts to find it by."""
    if len(glance.lines) > 1 or glance.link_count:
        return False
    mounts = phrases("shells", "mount").all
    return any(
        box.tag == "main" or "id" in box.attrs or not mounts.isdisjoint(_names(box, "class"))
        for box in _in_content(glance.view)
        if box.tag in CONTAINERS and _is_unfilled(box, glance.view)
    )


def waits_to_be_filled(glance: Glance) -> bool:
    """An empty box stands where the content should be."""
    return _has_mount(glance.view)


def says_loading(glance: Glance) -> bool:
    """The page itself says that its content is yet to come."""
    return any(_is_loading(line.folded) for line in glance.lines)


def asks_for_scripts(glance: Glance) -> bool:
    """It has a word for readers without scripts, and next to nothing else."""
    notes = " ".join(
        _source_text(glance.document, note) for note in glance.document.all("noscript")
    )
    shown = " ".join(line.folded for line in glance.lines)
    return "javascript" in notes.lower() + shown and not glance.link_count


def is_a_form(glance: Glance) -> bool:
    """A search or contact form is all that its page is for; the empty box awaits the answer."""
    return any(map(glance.shows, glance.document.all("form")))


def is_a_search(glance: Glance) -> bool:
    """A search page is empty until something is asked of it, in a browser too."""
    document = glance.document
    is_asked = "?" in (document.url or "")
    return not is_asked and phrases("shells", "search").starts(fold(document.title)) is not None


SHELL_SIGNS: dict[Callable[[Glance], bool], int] = {
    blank: 2,
    only_headed: 2,
    waits_to_be_filled: 2,
    says_loading: 2,
    asks_for_scripts: 2,
    is_a_form: -3,
    is_a_search: -3,
}
THRESHOLD = 2


def _scripts(document: Document) -> list[Element]:
    scripts = document.all("script")
    return [script for script in scripts if script.attrs.get("type", "").lower() in SCRIPT_TYPES]


def _source_text(document: Document, element: Element) -> str:
    return " ".join(inner.own_text for inner in document.subtree(element))


def _in_content(view: View) -> Iterator[Element]:
    document = view.layout.document
    return filter(view.regions.is_content, document.subtree(document.body))


def _names(element: Element, *attributes: str) -> list[str]:
    names = " ".join(element.attrs.get(attribute, "") for attribute in attributes)
    return [word.lower() for word in NAME_WORDS.findall(names)]


def _is_loading(folded: str) -> bool:
    loading = phrases("shells", "loading")
    if loading.is_all_of(folded):
        return True
    return (
        len(folded) <= MAX_LABEL_LENGTH
        and folded.endswith("...")
        and loading.search(folded) is not None
    )


def _has_mount(view: View) -> bool:
    return any(_is_named_as_mount(box) and _is_unfilled(box, view) for box in _in_content(view))


def _is_unfilled(box: Element, view: View) -> bool:
    layout = view.layout
    runs = count_runs(layout, box)
    if runs > 1 or layout.style(box).hidden or (runs and not _is_loading(fold(layout.text(box)))):
        return False
    return not any(layout.document.first(tag, box) for tag in (*MEDIA, "a", "input"))


def _is_named_as_mount(element: Element) -> bool:
    mounts = phrases("shells", "mount").all
    if "-" in element.tag:
        return not mounts.isdisjoint(element.tag.split("-"))
    if element.tag not in CONTAINERS:
        return False
    # Every word must fit: `product-list` is a mount, and `cart-items` or `fb-root` is not.
    names = _names(element, "id")
    return bool(names) and mounts.issuperset(names)


def _is_price_slot(element: Element, view: View) -> bool:
    layout = view.layout
    runs = count_runs(layout, element)
    if not element.attrs or runs > RUNS_IN_A_SLOT:
        return False
    named = not phrases("shells", "price_slot").all.isdisjoint(_names(element, "id", "class"))
    return named and not DIGIT.search(layout.text(element))


def _offers_more(view: View) -> bool:
    """Whether a control with no address offers more entries, after the last of them."""
    layout, more = view.layout, phrases("shells", "load_more")
    last = view.listings[-1].entries[-1].elements[-1]
    for control in layout.document.all("button") + layout.document.all("a"):
        if control.index < last.end or not view.regions.is_content(control):
            continue
        href = control.attrs.get("href", "#")
        if href.startswith(SCRIPTED_LINKS) and not layout.style(control).hidden:
            label = fold(layout.text(control))
            if len(label) <= MAX_LABEL_LENGTH and more.search(label):
                return True
    return False


def _scrolls_on(view: View) -> bool:
    """Whether a listing with no next page is set to grow when its end comes into sight."""
    document = view.layout.document
    if any(
        "next" in link.attrs.get("rel", "") for link in document.all("link") + document.all("a")
    ):
        return False
    sources = (script.own_text for script in _scripts(document))
    if any(WATCHES_SCROLLING.search(text) and ASKS_THE_SERVER.search(text) for text in sources):
        return True
    listing, marks = view.listings[-1], phrases("shells", "scroll_mark").all
    end = listing.entries[-1].elements[-1].end
    after = document.elements[end : end + NEAR_THE_END]
    return any(
        not marks.isdisjoint(_names(box, "id", "class")) or _is_loading(fold(box.own_text.strip()))
        for box in (listing.element, *filter(view.regions.is_content, after))
    )
