"""Finding the elements that a selector matches, all at once."""

from collections import defaultdict
from operator import attrgetter

from selectolax.lexbor import SelectolaxError

from extraction.css.selectors import Selector, Step
from extraction.html.document import Document, inside
from extraction.html.element import Element


class Matcher:
    """Follows a selector's steps through an index of some elements and all their ancestors."""

    def __init__(self, named: dict[Element, tuple[str, ...]], ignores_case: bool) -> None:
        """`named` gives each element its classes and its id, with their marks."""
        self._ignores_case = ignores_case
        self._elements = sorted(named, key=attrgetter("index"))
        self._by_name: dict[str, list[Element]] = defaultdict(list)
        self._by_steps: dict[tuple[Step, ...], list[Element]] = {(): self._elements}
        for element in self._elements:
            names = named[element]
            for name in (
                {element.tag, *map(str.lower, names)} if ignores_case else (element.tag, *names)
            ):
                self._by_name[name].append(element)
        self.names = {name.lower() for name in self._by_name}

    def follow(self, steps: tuple[Step, ...]) -> list[Element]:
        """The elements that the steps lead to, in order. With no steps, that is all."""
        found = self._by_steps.get(steps)
        if found is not None:
            return found
        found = []
        for count, step in enumerate(steps, 1):
            # Rules share their beginnings, as in `.card .price` and `.card .name`.
            known = self._by_steps.get(steps[:count])
            if known is None:
                known = self._compound(step)
                if count > 1:
                    known = _children(found, known) if step.is_child else _descendants(found, known)
                self._by_steps[steps[:count]] = known
            found = known
            if not found:
                break
        self._by_steps[steps] = found
        return found

    def _compound(self, step: Step) -> list[Element]:
        names, barred = step.names, step.without
        if self._ignores_case:
            names, barred = tuple(map(str.lower, names)), tuple(map(str.lower, barred))
        required = (*names, step.tag) if step.tag else names
        found, *others = [self._by_name.get(name, []) for name in required] or [self._elements]
        for other in map(set, others):
            found = [element for element in found if element in other]
        for other in (set(self._by_name.get(name, ())) for name in barred):
            found = [element for element in found if element not in other]
        return found


def select_within(document: Document, selector: Selector, box: Element) -> list[Element]:
    """What the parser's own matcher finds in the box; nothing if it cannot read the selector."""
    try:
        return document.select(selector.text, box)
    except (SelectolaxError, UnicodeEncodeError):
        return []


def _children(parents: list[Element], candidates: list[Element]) -> list[Element]:
    among = set(parents)
    return [element for element in _descendants(parents, candidates) if element.parent in among]


def _descendants(ancestors: list[Element], candidates: list[Element]) -> list[Element]:
    found: list[Element] = []
    covered = 0
    for ancestor in ancestors if candidates else ():
        if ancestor.index >= covered:
            covered = ancestor.end
            within = inside(candidates, ancestor)
            found += within[1:] if within and within[0] is ancestor else within
    return found
