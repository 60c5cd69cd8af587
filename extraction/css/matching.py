"""Finding the elements that a selector matches, all at once."""

import re

from selectolax.lexbor import SelectolaxError

from extraction.css.selectors import Selector, Step
from extraction.html.document import Document, inside
from extraction.html.element import Element
from extraction.limits import enforce

DOCTYPE = re.compile(r"<!doctype\s", re.I)
DOCTYPE_WINDOW = 4096
# The parser tries a selector on about this many elements in the time that one match costs us.
TRIES_PER_MATCH = 10


class Matcher:
    """Answers plain selectors from an index of the page, and the rest by a walk of it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        # With no doctype, browsers ignore the case of classes and ids.
        self._ignores_case = not DOCTYPE.search(document.source, 0, DOCTYPE_WINDOW)
        self._by_name: dict[str, list[Element]] = {}
        self._by_steps: dict[tuple[Step, ...], list[Element]] = {}
        self._by_text: dict[str, list[Element]] = {}
        self._index_names()
        self.names = {name.lower() for name in self._by_name}

    def match_all(self, selectors: list[Selector]) -> list[list[Element]]:
        """The elements of each selector. The work that they would make is held to a limit."""
        size, limits = len(self._document.elements), self._document.limits
        walks = {one.text for one in selectors if not one.is_plain and self.may_match(one)}
        work = len(walks) * size // TRIES_PER_MATCH
        found = []
        for selector in selectors:
            if work > limits.rules_per_element * size:
                enforce(limits, "rules_per_element", -(-work // size))
            found.append(elements := self.match(selector))
            work += len(elements)
        return found

    def may_match(self, selector: Selector) -> bool:
        return not selector.steps or bool(self._follow(selector.steps))

    def match(self, selector: Selector) -> list[Element]:
        if selector.is_plain:
            return self._follow(selector.steps)
        if selector.text not in self._by_text:
            self._by_text[selector.text] = self._walk(selector) if self.may_match(selector) else []
        return self._by_text[selector.text]

    def _walk(self, selector: Selector) -> list[Element]:
        try:
            return self._document.select(selector.text)
        except (SelectolaxError, UnicodeEncodeError):
            return []

    def _index_names(self) -> None:
        lists_by_classes: dict[str, list[list[Element]]] = {}
        for element in self._document.elements:
            attrs = element.attrs
            if classes := attrs.get("class"):
                lists = lists_by_classes.get(classes)
                if lists is None:
                    names = {self._spelling("." + name) for name in classes.split()}
                    lists = [self._by_name.setdefault(name, []) for name in names]
                    lists_by_classes[classes] = lists
                for bearers in lists:
                    bearers.append(element)
            if "id" in attrs:
                self._by_name.setdefault(self._spelling("#" + attrs["id"]), []).append(element)

    def _spelling(self, name: str) -> str:
        return name.lower() if self._ignores_case else name

    def _follow(self, steps: tuple[Step, ...]) -> list[Element]:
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
        if not step.names:
            return self._document.all(step.tag) if step.tag else self._document.elements
        found, *others = (self._by_name.get(self._spelling(name), []) for name in step.names)
        for other in map(set, others):
            found = [element for element in found if element in other]
        return [element for element in found if element.tag == step.tag] if step.tag else found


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
