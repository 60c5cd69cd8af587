"""Cutting a title's text out of its line, and what it looks like wherever it stands."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from extraction.blocks.class_names import is_named
from extraction.blocks.listings.pieces import names_nothing
from extraction.blocks.listings.selling import counts_products
from extraction.schemas import Term
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.context import Context
from extraction.sdom.names import is_furniture, words_of
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.structure.excerpt import Excerpt, excerpts_of
from extraction.structure.pairs import is_control
from extraction.visual.areas import Run
from extraction.vocabulary import fold, phrases

MAX_TITLE_LENGTH, MIN_TITLE_LENGTH = 250, 2
# Of each sort of line, only so many are weighed.
MAX_OF_A_SORT = 20
MAX_HEADING_RUNS = 12
# Text this many times the size of the page's counts as large in full.
LARGE, SLIGHTLY_LARGE = 1.8, 1.15
PHRASE_LENGTH, SENTENCE_LENGTH = 20, 160
# It takes so many words in common with the address to be sure of a name.
TELLING_WORDS = 3
ELLIPSES = ("...", "…", "..")
EDGE_MARKS = " -–—|,:•·¶#§\uf0c1"
LEADS_TO_LINK = re.compile(r"(?:^|\s)(?:[-–—(]|by) ?$")


def title_candidate(scope: Scope, term: Term, excerpts: Sequence[Excerpt]) -> Candidate | None:
    excerpts = [one for one in excerpts if one.has_words]
    if not excerpts:
        return None
    first, last = excerpts[0], excerpts[-1]
    kept = last.text.rstrip(EDGE_MARKS + "(")
    if last.end < len(last.line.text):
        kept = LEADS_TO_LINK.sub("", kept)
    excerpts[-1] = last._replace(end=last.start + len(kept))
    excerpts[0] = excerpts[0]._replace(start=first.end - len(first.text.lstrip(" -–—|,:•·")))
    text = value = " ".join([one.text for one in excerpts])
    if not 0 < len(text) <= MAX_TITLE_LENGTH:
        return None
    if term.pattern or term.type != "text":
        if (read := scope.page.reader.read(term, text, expected=False)) is None:
            return None
        value = read.value
        excerpts = excerpts if excerpts[1:] else [excerpts[0].part(read.start, read.end)]
    element = excerpts[0].element.common_ancestor(excerpts[-1].element)
    return Candidate(term.name, value, text, element, {}, first.line.index, source=excerpts)


def stretches_of(scope: Scope, runs: list[Run]) -> Iterator[tuple[list[Excerpt], Features]]:
    """A heading whole, and less what may be added at either end: a badge, a code or a price."""
    whole = excerpts_of(runs)
    sums = [one for one in scope.page.view.prices.among(runs) if one.is_asked]
    if sums and scope.kind != PAGE and any(one.is_asked and one not in sums for one in scope.sums):
        # Beside the entry's price, a sum among its words is part of its name.
        sums = []
    if len(runs) == 1 or len(runs) > MAX_HEADING_RUNS:
        closes_in_sum = bool(sums) and whole[-1].text.endswith(sums[-1].text)
        yield whole, {"holds_a_sum": closes_in_sum}
        if closes_in_sum:
            yield [*whole[:-1], whole[-1].part(0, len(whole[-1].text) - len(sums[-1].text))], {}
        elif scope.kind == PAGE and (length := _length_of_name(scope, whole[-1].text)):
            yield [*whole[:-1], whole[-1].part(0, length)], {}
        return
    parts = [list(own) for _, own in groupby(runs, lambda run: (run.element, run.line))]
    priced = {run for price in sums for run in price.runs}
    own = parts[: _own_parts(scope, parts)]
    main = max(own, key=lambda part: (priced.isdisjoint(part), sum(len(r.text) for r in part)))
    added = [
        place >= len(own) or (part is not main and _is_addition(part[0], main[0], priced))
        for place, part in enumerate(parts)
    ]
    spans = {(0, len(parts)), (1, len(parts)), (0, len(parts) - 1), (1, len(parts) - 1), (0, 1)}
    spans |= {(parts.index(main), parts.index(main) + 1), (0, len(own))}
    for start, end in sorted(spans):
        kept = [run for part in parts[start:end] for run in part]
        dropped = [*range(start), *range(end, len(parts))]
        if kept:
            yield (
                excerpts_of(kept),
                {
                    "keeps_an_addition": (end - start > 1)
                    * ((added[start] or added[end - 1]) + (end > len(own))),
                    "drops_plain_words": any(not added[place] for place in dropped),
                    "drops_its_main_part": main not in parts[start:end],
                    "holds_a_sum": not priced.isdisjoint(kept),
                },
            )


def _length_of_name(scope: Scope, text: str) -> int | None:
    """Where the page's name ends in "Welder Overview" or "Kettles (12 items)"."""
    name = next((part for part in scope.page.names.parts[:1] if text.startswith(part)), "")
    rest = text[len(name) :].strip(" ()")
    words = fold(rest.lstrip("0123456789 "))
    is_count = rest[:1].isdigit() and phrases("listings", "totals").is_all_of(words)
    return len(name) if name and (is_count or is_furniture(rest)) else None


def _own_parts(scope: Scope, parts: list[list[Run]]) -> int:
    """How many come before a dash, bracket or "by" that leads to a link or ends the page's name."""
    for place, (before, part) in enumerate(pairwise(parts), 1):
        is_named_so = scope.kind == PAGE and key_of(parts[0][0].text) in scope.page.names.keys
        is_added = (part[0].link and not before[0].link) or (is_named_so and place <= 2)
        if is_added and (lead := LEADS_TO_LINK.search(before[-1].text)):
            return max(place - (lead.start() == 0), 1)
        if is_added and part[0].text.startswith(("- ", "– ", "— ")):
            return place
    return len(parts)


def _is_addition(run: Run, main: Run, priced: set[Run]) -> bool:
    """It looks or works otherwise than the name, or is called a badge."""
    if run.style.raised or not any(map(str.isalnum, run.text)):
        return not any(map(str.isalnum, run.text)) and run.text not in ("?", "!", ".", "®", "™")
    is_lesser = run.style.size < main.style.size or (main.style.bold and not run.style.bold)
    is_called_so = run.element is not main.element and is_named(
        run.element, phrases("listings", "other_class")
    )
    is_generated = run.element is not main.element and not run.element.own_text.strip()
    is_apart = is_generated or is_control(run) or run.link is not main.link or run in priced
    return (
        is_lesser or is_apart or is_called_so or names_nothing(run.text) or counts_products([run])
    )


def look_of(page: Context, excerpts: Sequence[Excerpt], text: str) -> Features:
    """What a title has wherever it stands."""
    run = max(excerpts[0].runs, key=lambda one: len(one.text))
    default = page.layout.default.size
    growth = (run.style.size / default - 1) / (LARGE - 1) if default else 0
    ends_as_one = text.endswith((".", "。", "!")) and not text.endswith(ELLIPSES)
    digits = sum(map(str.isdigit, text)) if len(text) < 2 * PHRASE_LENGTH else 0
    return {
        "large": min(max(growth, 0), 1),
        "bold": run.style.bold,
        "phrase": min(len(text) / PHRASE_LENGTH, 1),
        "sentence": len(text) > SENTENCE_LENGTH or (ends_as_one and len(text) > 2 * PHRASE_LENGTH),
        "figures": digits > 0 and digits >= sum(map(str.isalpha, text)),
        "ends_in_colon": excerpts[-1].line.text[excerpts[-1].end :].lstrip()[:1] in (":", "："),
        "names_a_part": is_furniture(text) or names_nothing(text),
    }


def share_in_address(text: str, address: str) -> float:
    """Addresses are made from names; one word in common, such as the brand, says less."""
    words = words_of(_key_words(text))
    return len(words & words_of(address)) / max(len(words), TELLING_WORDS)


def _key_words(text: str) -> str:
    return text if text.isascii() else " ".join(map(key_of, text.split()))
