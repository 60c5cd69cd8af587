"""Choosing the text that names each entry."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.blocks.listings.pieces import Piece, find_pieces, names_nothing
from extraction.blocks.listings.stretches import leads_on, look_of
from extraction.blocks.measures import is_marked
from extraction.blocks.model import Entry
from extraction.blocks.prices import Prices
from extraction.html.element import Element
from extraction.values.characters import DIGIT
from extraction.visual.layout import Layout
from extraction.vocabulary import fold, phrases

WEIGHTS = {
    "heading": 3.0,
    "own_link": 3.0,
    "caption": 4.5,
    "in_address": 2.0,
    "named": 2.0,
    "named_otherwise": -2.5,
    "marked": 1.2,
    "phrase": 1.0,
    "sentence": -2.5,
    "figures": -3.0,
    "label": -4.0,
    "lateness": -1.2,
    "repeated": -7.0,
    "repeated_wording": -1.5,
    "usual_place": 3.0,
}
PHRASE_LENGTH = 20
SENTENCE_LENGTH = 160
MAX_PIECES = 30
ELLIPSES = ("...", "…", "..")
# So few entries may say the same by chance.
MIN_VOTERS = 3
# It takes so many words in common with the address to be sure of a name.
TELLING_WORDS = 3
# The class names round such an element speak of its text too.
INLINE_TAGS = ("a", "span", "b", "strong")
WORD = re.compile(r"[^\W_]{2,}")


@dataclass(slots=True)
class Candidate:
    piece: Piece
    place: Hashable
    score: float
    # Its text less its digits: "3 colours" and "12 colours" are one wording.
    wording: str


def name_entries(layout: Layout, prices: Prices, entries: Sequence[Entry]) -> None:
    """Name each entry. Like entries carry their names in like places, so they vote on where."""
    candidates = [_candidates(layout, prices, entry) for entry in entries]
    copies = Counter(text for found in candidates for text in {one.piece.text for one in found})
    wordings = Counter(text for found in candidates for text in {one.wording for one in found})
    others = max(len(entries), MIN_VOTERS)
    votes: defaultdict[Hashable, int] = defaultdict(int)
    for found in candidates:
        for one in found:
            one.score += WEIGHTS["repeated"] * (copies[one.piece.text] - 1) / others
            alike = wordings[one.wording] - copies[one.piece.text]
            one.score += WEIGHTS["repeated_wording"] * alike / others
        if found:
            votes[max(found, key=lambda one: one.score).place] += 1
    for entry, found in zip(entries, candidates, strict=True):
        for one in found:
            one.score += WEIGHTS["usual_place"] * votes[one.place] / len(entries)
        if found:
            best = max(found, key=lambda one: one.score).piece
            entry.name, entry.name_element = _in_full(best, entry)
            link = best.runs[0].link
            if link and leads_on(link) and (address := layout.document.resolve(link.attrs["href"])):
                entry.link, entry.anchor = address, link
        elif entry.image_element and (alt := entry.image_element.attrs.get("alt", "").strip()):
            entry.name, entry.name_element = alt, entry.image_element


def _candidates(layout: Layout, prices: Prices, entry: Entry) -> list[Candidate]:
    pieces = [piece for piece in find_pieces(entry.runs, prices)[:MAX_PIECES] if _is_wordy(piece)]
    captions = [fold(caption) for caption, _ in _captions(entry)]
    address = set(WORD.findall((entry.link or "").lower().partition("//")[2].partition("/")[2]))
    candidates = []
    seen: Counter[Hashable] = Counter()
    for place, piece in enumerate(pieces):
        folded = fold(piece.text)
        signals = {
            "heading": piece.heading is not None,
            "own_link": _is_own_link(piece, entry),
            "caption": _caption_likeness(folded, captions),
            "in_address": _share_in_address(folded, address),
            "named": _is_named(piece, "name_class"),
            "named_otherwise": _is_named(piece, "other_class"),
            "marked": is_marked(layout, piece.runs[0].style),
            "phrase": min(len(folded) / PHRASE_LENGTH, 1),
            "sentence": _is_sentence(piece.text),
            "figures": _is_figures(folded),
            "label": folded.endswith(":"),
            "lateness": place / (place + 2),
        }
        score = sum(WEIGHTS[name] * value for name, value in signals.items())
        element = piece.element
        look = look_of(element), look_of(element.parent or element), piece.heading is None
        seen[look] += 1
        where = look, seen[look]
        candidates.append(Candidate(piece, where, score, DIGIT.sub("", folded)))
    return candidates


def _is_wordy(piece: Piece) -> bool:
    return any(map(str.isalnum, piece.text)) and not names_nothing(piece.text)


def _captions(entry: Entry) -> list[tuple[str, Element]]:
    """What the entry's picture and link say that they show."""
    sources = (
        (entry.image_element, "alt"),
        (entry.anchor, "title"),
        (entry.image_element, "title"),
    )
    return [
        (" ".join(caption.split()), element)
        for element, name in sources
        if element and (caption := element.attrs.get(name))
    ]


def _is_own_link(piece: Piece, entry: Entry) -> bool:
    link = piece.runs[0].link
    return bool(link and entry.anchor and link.attrs["href"] == entry.anchor.attrs.get("href"))


def _caption_likeness(folded: str, captions: list[str]) -> float:
    """A picture's caption is the name, or holds it."""
    text = folded.rstrip(".… ")
    return max(
        (
            min(len(text), len(caption)) / max(len(text), len(caption))
            for caption in captions
            if caption and (text in caption or caption in text)
        ),
        default=0,
    )


def _share_in_address(folded: str, address: set[str]) -> float:
    """Addresses are made from names; one word in common, such as the brand, says less."""
    words = set(WORD.findall(folded)) if address else set()
    return len(words & address) / max(len(words), TELLING_WORDS)


def _is_named(piece: Piece, concept: str) -> bool:
    element = piece.element
    holders = (element, element.parent or element) if element.tag in INLINE_TAGS else (element,)
    names = " ".join(
        f"{one.attrs.get('class', '')} {one.attrs.get('itemprop', '')}" for one in holders
    )
    return _has_word(names, concept)


@lru_cache(maxsize=1024)
def _has_word(names: str, concept: str) -> bool:
    """Every card of a listing has the same class names."""
    return phrases("listings", concept).search(names.lower().replace("_", " ")) is not None


def _is_sentence(text: str) -> bool:
    ends_as_one = text.endswith((".", "。", "!")) and not text.endswith(ELLIPSES)
    return len(text) > SENTENCE_LENGTH or (ends_as_one and len(text) > 2 * PHRASE_LENGTH)


def _is_figures(folded: str) -> bool:
    """Counts, dates and codes are mostly digits."""
    if len(folded) >= 2 * PHRASE_LENGTH:
        return False
    return (
        sum(map(str.isdigit, folded))
        >= sum(map(str.isalpha, folded))
        >= sum(map(str.isalpha, folded))
    )


def _in_full(piece: Piece, entry: Entry) -> tuple[str, Element]:
    """A name that is cut short stands whole in its link's title or its picture's caption."""
    if piece.text.endswith(ELLIPSES):
        beginning = piece.text.rstrip(".… ")
        link = piece.runs[0].link
        own = [(link.attrs.get("title", "").strip(), link)] if link else []
        for caption, element in own + _captions(entry):
            if caption.startswith(beginning) and not caption.endswith(ELLIPSES):
                return caption, element
    return piece.text, piece.element
