"""Like entries say like things in like places: what one entry shows helps to read the others."""

from collections import Counter
from collections.abc import Iterator, Sequence

from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.making import candidate
from extraction.sdom.described.finders.shapes import CLAUSE
from extraction.sdom.described.lists.scopes import Scope
from extraction.sdom.described.page.excerpt import Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import Choice

# The share of the entries that must have a term's value in one place.
AGREEING_SHARE = 1 / 3
MAX_LINES = 12

# How many parts the entry has, which of them it is, and that part's tag.
Place = tuple[int, int, str]


def by_analogy(
    sheet: Sheet, entries: Sequence[tuple[Scope, Choice]]
) -> Iterator[tuple[Choice, Candidate]]:
    """Where "Geology" is one entry's department, "Music" in the same place is the next one's."""
    parts = [_parts(scope) if _is_short(scope) else {} for scope, _ in entries]
    seen = Counter(
        (value.term.name, place)
        for own, (_, choice) in zip(parts, entries, strict=True)
        for value in choice.values
        if value.source is Signal.RECOGNISED and value.term.type == "text"
        for place, part in own.items()
        if part.text.strip() == value.text
    )
    for (name, place), count in seen.most_common():
        if count < AGREEING_SHARE * len(entries):
            return
        for own, (_, choice) in zip(parts, entries, strict=True):
            if name in choice.winners or place not in own:
                continue
            found = candidate(sheet, sheet.terms[name], own[place], Signal.LIKE_OTHERS)
            if found and found.text not in (one.text for one in choice.winners.values()):
                yield choice, found


def _is_short(scope: Scope) -> bool:
    return len(scope.lines) <= MAX_LINES


def _parts(scope: Scope) -> dict[Place, Excerpt]:
    lines = (line for line in scope.lines if line.runs)
    parts = [part for line in lines for part in Excerpt.whole(line).split(CLAUSE)]
    return {(len(parts), number, part.element.tag): part for number, part in enumerate(parts)}
