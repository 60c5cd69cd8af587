"""The links and buttons that say that they lead on, and how they say it."""

import re
from collections.abc import Iterator
from enum import IntEnum

from extraction.blocks.model import View
from extraction.discovery.anchors import Anchor, label_of, names_of, target_of
from extraction.discovery.series import paging
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.urls import Address, address
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

ARROWS = frozenset(">›→▶►▸❯⟩〉➔➜⟶＞") | {"->", "-->"}
# Beside a single arrow, a double one leads to the last page.
DOUBLE_ARROWS = frozenset({"»", ">>", "≫", "》", "››", "⇒"})
NAMED_NEXT = re.compile(r"next|load-?_?more")
POINTS_RIGHT = re.compile(r"(?:angle|chevron|arrow|caret)[-_]?right")
ADDRESS_ATTRIBUTE = re.compile(r"data-(?:.*-)?(?:url|href|next|link)(?:-.*)?|formaction")
SCRIPTED_ADDRESS = re.compile(r"""location(?:\.href)?\s*=\s*["']([^"']+)["']\s*;?\s*$""")
RANGE = re.compile(r"(\d{1,6}) ?[-–] ?(\d{1,6})")
MAX_LABEL_LENGTH = 40


class Cue(IntEnum):
    """How a link says that it leads on. The lowest is believed first."""

    WORD = 1
    RELATION = 2
    MORE = 3
    ARROW = 4
    NAME = 5
    DOUBLE_ARROW = 6
    ICON = 7
    ONWARD = 8
    ADDRESS = 9


def offers_to_go_on(view: View, anchors: list[Anchor], here: Address) -> Iterator[tuple[Cue, str]]:
    document = view.layout.document
    for anchor in anchors:
        cue = Cue.WORD if _is_next_range(view.layout, anchor) else _cue_of(document, anchor, here)
        if cue and not is_spent(anchor.element):
            yield cue, anchor.url
    for link in document.all("link"):
        if link.attrs.get("rel", "").lower() == "next" and (
            url := target_of(document, link.attrs.get("href"))
        ):
            yield Cue.RELATION, url
    yield from _buttons(view.layout)
    for option in document.all("option"):
        value = option.attrs.get("value", "")
        url = target_of(document, value) if _is_address(value) else None
        if url and _is_one_on(address(url), here):
            yield Cue.ADDRESS, url


def _cue_of(document: Document, anchor: Anchor, here: Address) -> Cue | None:
    attrs = anchor.element.attrs
    if len(anchor.label) > MAX_LABEL_LENGTH:
        return None
    if cue := cue_in(anchor.label) or cue_in(anchor.tooltip):
        return cue
    if "next" in attrs.get("rel", "").lower():
        return Cue.RELATION
    if anchor.text in ARROWS:
        return Cue.ARROW
    if anchor.text in DOUBLE_ARROWS:
        return Cue.DOUBLE_ARROW
    if cue := _named_cue(document, anchor):
        return cue
    if not _is_one_on(anchor.address, here):
        return None
    # A blog calls its older entries the previous ones.
    is_titled = anchor.label[:1].isalpha() and not anchor.label[-1].isdigit()
    says_previous = phrases("pagers", "previous").starts(anchor.label)
    return Cue.ADDRESS if says_previous or not is_titled else None


def _is_one_on(place: Address, here: Address) -> bool:
    return paging(place).number == (paging(here).number or 1) + 1


def _is_next_range(layout: Layout, anchor: Anchor) -> bool:
    """It is "21-40", and follows a "1-20" that is no link."""
    if not anchor.runs or not (own := RANGE.fullmatch(anchor.label)):
        return False
    start = anchor.runs[0].index
    before = (run for run in layout.runs[max(0, start - 2) : start] if run.link is None)
    ranges = (RANGE.fullmatch(label_of(run.text)) for run in before)
    return any(shown and int(shown[2]) + 1 == int(own[1]) for shown in ranges)


def cue_in(label: str) -> Cue | None:
    if not label:
        return None
    if label in phrases("pagers", "next").all:
        return Cue.WORD
    if label in phrases("pagers", "more").all:
        return Cue.MORE
    return Cue.ONWARD if phrases("pagers", "onward").starts(label) else None


def _named_cue(document: Document, anchor: Anchor) -> Cue | None:
    """The purpose of an icon, or of a word that we do not know, shows in the markup's names."""
    if any(map(str.isalnum, anchor.label)):
        is_named = anchor.label.isalpha() and "next" in names_of(anchor.element)
        return Cue.NAME if is_named else None
    holders = [anchor.element.parent or anchor.element, *document.subtree(anchor.element)[:3]]
    names = " ".join(names_of(one) + one.attrs.get("src", "") for one in holders)
    if NAMED_NEXT.search(names):
        return Cue.NAME
    return Cue.ICON if POINTS_RIGHT.search(names) else None


def is_spent(control: Element) -> bool:
    """A last page may keep its "next", greyed out."""
    holders = (control, control.parent or control)
    return "disabled" in control.attrs or any(
        "disabled" in names_of(holder) or holder.attrs.get("aria-disabled") == "true"
        for holder in holders
    )


def _buttons(layout: Layout) -> Iterator[tuple[Cue, str]]:
    """A button may hold the address to which its script goes, or from which it loads more."""
    document, more = layout.document, phrases("pagers", "more").all
    scripted = (one for one in document.all("a") if one.attrs.get("href", "#")[:1] in "#j")
    plain = (line.element for line in layout.lines if line.folded in more and line.runs)
    for button in (*document.all("button"), *scripted, *plain):
        for held in _addresses_in(button):
            cue, url = cue_in(label_of(layout.text(button))), target_of(document, held)
            if cue and url and not is_spent(button):
                yield cue, url


def _addresses_in(button: Element) -> Iterator[str]:
    for name, value in button.attrs.items():
        if name == "onclick" and (found := SCRIPTED_ADDRESS.search(value)):
            yield found[1]
        elif ADDRESS_ATTRIBUTE.fullmatch(name) and _is_address(value):
            yield value


def _is_address(value: str) -> bool:
    return "/" in value or "?" in value
