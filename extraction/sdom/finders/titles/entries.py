"""Candidates for what a list's entry or a table's row is called."""

import re
from collections.abc import Iterator

from extraction.blocks.class_names import is_named
from extraction.blocks.listings.pieces import find_pieces, names_nothing
from extraction.blocks.measures import is_marked
from extraction.html.element import Element
from extraction.schemas import Term
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.context import WORDED_LABELS
from extraction.sdom.finders.titles.texts import (
    ELLIPSES,
    MAX_OF_A_SORT,
    look_of,
    share_in_address,
    stretches_of,
    title_candidate,
)
from extraction.sdom.scope import Scope
from extraction.structure.excerpt import Excerpt
from extraction.visual.areas import Run
from extraction.vocabulary import phrases

CAPTIONS = ("alt", "title", "aria-label", "data-name", "data-title", "data-product-name")
NAME_BREAK = re.compile(r"\s[-–—]\s|[|•·]")


def find_entry_titles(scope: Scope, term: Term) -> Iterator[Candidate]:
    entry, page = scope.entry, scope.page
    runs = entry.runs if entry else [run for line in scope.lines for run in line.runs]
    captions = _captions(scope)
    address = (entry.link or "").partition("//")[2].partition("/")[2] if entry else ""
    place = 0
    for piece in find_pieces(runs, page.view.prices)[:MAX_OF_A_SORT]:
        if names_nothing(piece.text) or not any(map(str.isalnum, piece.text)):
            continue
        first = piece.runs[0]
        href = first.link.attrs["href"] if first.link else None
        shared: Features = {
            "heading": piece.heading is not None,
            "link": href is not None and not href.startswith(("#", "javascript", "mailto", "tel")),
            "own_link": bool(entry and entry.anchor and href == entry.anchor.attrs.get("href")),
            "marked": is_marked(page.layout, first.style),
            "lateness": place / (place + 2),
        }
        for excerpts, cut in _entry_stretches(scope, piece.runs, piece.text):
            if found := title_candidate(scope, term, excerpts):
                found.features = {**cut, **shared, **look_of(page, found.source, found.text)}
                found.features |= _in_entry(scope, found, captions, address)
                yield from _with_whole_name(found, captions)
        place += 1
    if entry and entry.image_element and (alt := entry.image_element.attrs.get("alt", "").strip()):
        yield Candidate(term.name, " ".join(alt.split()), alt, entry.image_element, {"unshown": 1})


def _entry_stretches(
    scope: Scope, runs: list[Run], text: str
) -> Iterator[tuple[list[Excerpt], Features]]:
    """A piece, and its opening words where a price, a label or another fact follows in its text."""
    shown = [run for run in runs if run.offset >= 0]
    if not shown:
        return
    first = Excerpt.of(shown[0])
    if len(shown) == 1 and text != first.text and (start := first.text.find(text)) >= 0:
        first = first.part(start, start + len(text))
        stretches: list[tuple[list[Excerpt], Features]] = [([first], {})]
    else:
        stretches = list(stretches_of(scope, shown))
    labels = scope.tree.labels_in(first.line)
    for excerpts, features in stretches:
        features["holds_a_label"] = any(
            one.start < excerpts[0].end and excerpts[0].start < one.end for one in labels
        )
        yield excerpts, features
    if labels and first.start < labels[0].start < first.end:
        yield [first._replace(end=labels[0].start).stripped(" ,;，；")], {}
    elif scope.schema.base != "product" and (mark := NAME_BREAK.search(first.text)):
        yield [first.part(0, mark.start())], {"opens_a_row_of_facts": not shown[0].link}


def _captions(scope: Scope) -> list[tuple[str, Element]]:
    """What the entry's pictures and links say that they show."""
    found = []
    for element in scope.elements if scope.entry else ():
        for name in CAPTIONS if element.attrs else ():
            if caption := element.attrs.get(name):
                found.append((" ".join(caption.split()), element))
    return found[:MAX_OF_A_SORT]


def _in_entry(
    scope: Scope, found: Candidate, captions: list[tuple[str, Element]], address: str
) -> Features:
    key = key_of(found.text)
    caption = 0.0
    for other in (key_of(text) for text, _ in captions):
        if key in other or other in key:
            caption = max(caption, min(len(key), len(other)) / max(len(key), len(other), 1))
    levels = found.place.tag in ("a", "span", "b", "strong")
    node = scope.tree.node_at(found.source[0])
    above = scope.tree.parent.get(node) if node else None
    return {
        "like_caption": caption,
        "is_caption": caption == 1,
        "in_address": share_in_address(found.text, address) if address else 0,
        "class_named": is_named(found.place, phrases("listings", "name_class"), levels),
        "class_named_otherwise": is_named(found.place, phrases("listings", "other_class"), levels),
        "under_a_label": above is not None and above.kind in WORDED_LABELS,
    }


def _with_whole_name(shown: Candidate, captions: list[tuple[str, Element]]) -> Iterator[Candidate]:
    """A name that is cut short stands whole in its link's title or its picture's caption."""
    yield shown
    if shown.text.endswith(ELLIPSES):
        beginning = key_of(shown.text)
        for caption, element in captions:
            is_longer = len(key_of(caption)) > len(beginning) and not caption.endswith(ELLIPSES)
            if is_longer and key_of(caption).startswith(beginning):
                whole = Candidate(shown.term, caption, caption, element, dict(shown.features))
                whole.line, whole.source = shown.line, shown.source
                shown.features["cut_short"] = 1
                yield whole
                return
