"""What a page calls itself and its site, and how alike two names are."""

import re
from functools import lru_cache

from extraction.html.document import Document
from extraction.html.markup import read_markup
from extraction.visual.areas import Run
from extraction.visual.layout import join_runs
from extraction.vocabulary import fold

MAX_TITLE_LENGTH = 250
# Two texts this much alike name the same thing.
SAME_NAME = 0.6
TITLE_BREAK = re.compile(r" [-|–—:·•»/]+ |[|_]")
WORD = re.compile(r"[\u2e80-\ud7ff]|[^\W_\u2e80-\ud7ff]+")
HOST = re.compile(r"//([^/:]+)")


@lru_cache(maxsize=256)
def _words(folded: str) -> frozenset[str]:
    return frozenset(WORD.findall(folded))


def likeness(one: str, other: str) -> float:
    """The share of words that two folded texts have in common, from 0 to 1."""
    words, others = _words(one), _words(other)
    return 2 * len(words & others) / (len(words) + len(others)) if words and others else 0.0


def page_names(document: Document) -> list[str]:
    """What `<title>` and the markup call the page."""
    markup = read_markup(document)
    stated = [item.value("name") for item in (markup.open_graph, *markup.products[:2])]
    # A heading that is marked up as the name is no second witness to itself.
    texts = [one.text for one in stated if one and one.element.tag != "h1"]
    whole = [fold(text)[:MAX_TITLE_LENGTH] for text in (document.title, *texts)]
    longest_parts = [max(TITLE_BREAK.split(text), key=len) for text in whole]
    first_parts = [TITLE_BREAK.split(text)[0] for text in whole]
    return [name for name in dict.fromkeys(whole + longest_parts + first_parts) if name]


def is_site_name(document: Document, folded: str) -> bool:
    """Whether the text closes `<title>`, is the name of the host, or is stated to be the site's."""
    parts = [part.strip() for part in TITLE_BREAK.split(fold(document.title))]
    if parts[1:] and folded == parts[-1] != max(parts, key=len):
        return True
    host = HOST.search(document.url or "")
    if host and "".join(WORD.findall(folded)) in host[1].replace("-", "").split("."):
        return True
    return folded == fold(document.meta.get("og:site_name", ""))


def without_additions(runs: list[Run], names: list[str]) -> list[Run]:
    """A badge, a code or a button at either end of a heading is in none of the page's names."""
    known = _words(" ".join(names))
    words = [_words(fold(run.text)) for run in runs]
    named = [place for place, own in enumerate(words) if len(own & known) * 2 > len(own)]
    if len(runs) < 2 or not named:
        return runs
    start, end = named[0], named[-1] + 1
    core = {run.element for run in runs[start:end]}
    while start and (runs[start - 1].element in core or not words[start - 1]):
        start -= 1
    while end < len(runs) and (
        runs[end].element in core or runs[end].style.raised or not words[end]
    ):
        end += 1
    kept = fold(join_runs(runs[start:end]))
    return runs[start:end] if any(likeness(kept, name) >= SAME_NAME for name in names) else runs
