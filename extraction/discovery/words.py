"""A page's own text, without the site's template: its words and its fingerprint."""

import re
from collections import Counter
from functools import cache
from hashlib import blake2b

from extraction.blocks.model import View
from extraction.discovery.anchors import label_of
from extraction.discovery.model import Crumb, Role
from extraction.discovery.series import DIGITS
from extraction.visual.areas import Line
from extraction.vocabulary import phrases

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
SPACED_WORD = re.compile(rf"[^\W\d_{UNSPACED}]{{2,30}}")
UNSPACED_TEXT = re.compile(f"[{UNSPACED}]{{2,}}")
# A page's subject shows in its first screens, and in its commonest words.
MAX_CHARACTERS = 12_000
MAX_WORDS = 48


def own_lines(view: View, breadcrumb: list[Crumb]) -> list[Line]:
    """The lines of the page's content, less a breadcrumb that stands among them."""
    regions = view.regions
    lines = [
        one for one in view.layout.lines if one.runs and regions.is_content(one.runs[0].element)
    ]
    crumbs = {label_of(crumb.text) for crumb in breadcrumb}
    if not crumbs:
        return lines
    return [one for one in lines if not (one.runs[0].link and label_of(one.runs[0].text) in crumbs)]


def count_words(lines: list[Line]) -> dict[str, int]:
    """Text that is written without spaces is cut into pairs of characters."""
    text = " ".join(line.folded for line in lines)[:MAX_CHARACTERS]
    counts = Counter(SPACED_WORD.findall(text))
    for word in counts.keys() & phrases("stopwords", "words").all:
        del counts[word]
    if not text.isascii():
        for stretch in UNSPACED_TEXT.findall(text.translate(_particles())):
            counts.update(stretch[place : place + 2] for place in range(len(stretch) - 1))
    return dict(counts.most_common(MAX_WORDS))


def fingerprint(view: View, role: Role, title: str, lines: list[Line]) -> str:
    """A catalogue is known by its name and entries, whatever their order and its pager say."""
    if role is Role.CATALOGUE and view.listings:
        entries = [entry for listing in view.listings for entry in listing.entries]
        texts = sorted(" ".join(run.text for run in entry.runs) for entry in entries)
        texts.append(DIGITS.sub("", title))
    else:
        texts = [title, *(line.text for line in lines or view.layout.lines)]
    return blake2b("\n".join(texts).encode(errors="replace"), digest_size=12).hexdigest()


@cache
def _particles() -> dict[int, str]:
    return {ord(particle): " " for particle in phrases("stopwords", "particles").all}
