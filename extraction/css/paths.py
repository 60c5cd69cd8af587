"""Which rules reach each element, worked out once for each path through a site's templates.

An element's path is its tag, classes, id and the attribute tests that it passes, after those of its
ancestors. The path alone decides whether a plain selector matches, so a menu or a card that the
site repeats costs one look-up an element. Any other selector is tried on each page, but only where
the path allows a match.
"""

from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from extraction.css.attributes import AttributeTests
from extraction.css.declarations import Declarations
from extraction.css.matching import Matcher, select_within
from extraction.css.selectors import Selector
from extraction.css.sheets import Sheet
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.shadows import SHADOW_MARK, SHADOW_ROOT
from extraction.limits import enforce

RULES_KEPT = 16_384
# Of paths and of attributes, for each set of sheets.
PATHS_KEPT = 20_000
# What more paths allow is all over the page.
MAX_LOCAL_PATHS = 16
RANK, INDEX = attrgetter("rank"), attrgetter("index")
Names = tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """Declarations with their origin or layer, for an element or its `before` or `after`."""

    origin: int
    pseudo: str
    declarations: Declarations


# Equal rules must be one object, for like elements to share their style.
shared_rule = lru_cache(maxsize=RULES_KEPT)(Rule)


@dataclass(frozen=True, slots=True)
class Source:
    """A sheet, the origin of each of its layers, and the shadow roots that it is for."""

    sheet: Sheet
    origins: tuple[int, ...]
    # The page's own tree is the root "". None stands for all.
    roots: frozenset[str] | None


@dataclass(slots=True, eq=False)
class _Candidate:
    # Origin or layer, specificity, sheet, and place in the sheet.
    rank: tuple[int, int, int, int]
    selector: Selector
    rule: Rule
    roots: frozenset[str] | None


class _Path:
    __slots__ = ("children", "names", "plain", "possible", "rules")

    def __init__(self, names: Names) -> None:
        self.names = names
        self.children: dict[tuple[str, Names], _Path] = {}
        # Those that match, and those that may.
        self.plain: tuple[_Candidate, ...] = ()
        self.possible: tuple[_Candidate, ...] = ()
        # The rules of the first, weakest first; None until they are worked out.
        self.rules: tuple[Rule, ...] | None = None


class Paths:
    """The paths seen so far on the pages that have these sheets."""

    def __init__(self, sources: tuple[Source, ...], ignores_case: bool) -> None:
        self._sources, self._ignores_case = sources, ignores_case
        self._mentioned = set().union(*(source.sheet.names for source in sources))
        self._tests = AttributeTests(self._mentioned)
        # Those that give an element names, besides its class.
        self._naming = frozenset({"id", *self._tests.by_attribute} - {"class"})
        self._candidates: dict[tuple[int, int, str, str], _Candidate] = {}
        self._top, self._size = _Path(()), 0
        # The names that a class attribute gives, and those that any other attribute does.
        self._classes: dict[str, Names] = {}
        self._earned: dict[tuple[str, str], Names] = {}

    def rules_of(self, document: Document) -> list[tuple[Rule, ...]]:
        """Each element's rules, the weakest first."""
        if self._size > PATHS_KEPT:
            self._top, self._size = _Path(()), 0
        if len(self._earned) + len(self._classes) > PATHS_KEPT:
            self._classes, self._earned = {}, {}
        paths = self._follow(document.elements)
        # Filled backwards, this holds the first element of each path.
        firsts = dict(zip(reversed(paths), reversed(document.elements), strict=True))
        self._learn(document, paths, [one for path, one in firsts.items() if path.rules is None])
        most = max(len(path.plain) + len(path.possible) for path in firsts)
        enforce(document.limits, "rules_per_element", most)
        matched = [path.rules or () for path in paths]
        further = _further_matches(document, paths, firsts)
        if SHADOW_ROOT in document.by_tag:
            for element, path in zip(document.elements, paths, strict=True):
                found = (*path.plain, *further.get(element, ()))
                matched[element.index] = _in_order(tuple(_in_reach(element, found)))
        else:
            for element, more in further.items():
                matched[element.index] = _in_order(paths[element.index].plain + more)
        return matched

    def _follow(self, elements: list[Element]) -> list[_Path]:
        """Each element's path. Names that no sheet mentions, such as `product-17`, are left out."""
        paths: list[_Path] = []
        classes, earned, naming, top = self._classes, self._earned, self._naming, self._top
        for element in elements:
            attrs, parent = element.attrs, element.parent
            names = classes.get(attrs["class"]) if "class" in attrs else ()
            if names is None:
                names = classes[attrs["class"]] = self._names("class", attrs["class"])
            if not naming.isdisjoint(attrs):
                for pair in attrs.items():
                    if pair[0] in naming:
                        more = earned.get(pair)
                        if more is None:
                            more = earned[pair] = self._names(*pair)
                        names += more
            children = (paths[parent.index] if parent else top).children
            path = children.get((element.tag, names))
            if path is None:
                path = children[element.tag, names] = _Path(names)
                self._size += 1
            paths.append(path)
        return paths

    def _names(self, attribute: str, value: str) -> Names:
        own = [f"#{value}"] if attribute == "id" else []
        if attribute == "class":
            own = ["." + name for name in dict.fromkeys(value.split())]
        known = [name for name in own if name.lower() in self._mentioned]
        if attribute in self._tests.by_attribute:
            known += self._tests.passed(attribute, value)
        return tuple(known)

    def _learn(self, document: Document, paths: list[_Path], new: list[Element]) -> None:
        """Work out the rules of new paths, on an element of each and its ancestors."""
        if not new:
            return
        among: dict[Element, Names] = {}
        for first in new:
            element: Element | None = first
            while element is not None and element not in among:
                among[element] = paths[element.index].names
                element = element.parent
        matcher = Matcher(among, self._ignores_case)
        candidates = sorted(self._candidates_for(matcher.names), key=RANK)
        matches = [matcher.follow(candidate.selector.steps) for candidate in candidates]
        # No element has fewer than all have on average, which is known before the work is done.
        enforce(document.limits, "rules_per_element", sum(map(len, matches)) // len(among))
        found: dict[Element, list[_Candidate]] = {element: [] for element in among}
        for candidate, elements in zip(candidates, matches, strict=True):
            for element in elements:
                found[element].append(candidate)
        for element in new:
            path, own = paths[element.index], _without_mute_pseudos(found[element])
            path.plain = tuple([one for one in own if one.selector.is_plain])
            path.possible = tuple([one for one in own if not one.selector.is_plain])
            path.rules = tuple([one.rule for one in path.plain])

    def _candidates_for(self, names: set[str]) -> list[_Candidate]:
        found = []
        for order, source in enumerate(self._sources):
            for selector, declarations, layer, place in source.sheet.candidates(names):
                key = order, place, selector.text, selector.pseudo
                if key not in self._candidates:
                    origin = source.origins[source.sheet.layers.index(layer)]
                    rank = origin, selector.specificity, order, place
                    rule = shared_rule(origin, selector.pseudo, declarations)
                    self._candidates[key] = _Candidate(rank, selector, rule, source.roots)
                found.append(self._candidates[key])
        return found


def _without_mute_pseudos(candidates: list[_Candidate]) -> list[_Candidate]:
    """Most `::before` and `::after` rules draw shapes. They matter only where one has text."""
    rules = [one.rule for one in candidates if one.rule.pseudo]
    if not rules:
        return candidates
    kept = {"", *(rule.pseudo for rule in rules if rule.declarations.has_text)}
    return [one for one in candidates if one.rule.pseudo in kept]


def _further_matches(
    document: Document, paths: list[_Path], firsts: dict[_Path, Element]
) -> dict[Element, tuple[_Candidate, ...]]:
    """The matches of selectors that ask more than a path tells, such as about siblings."""
    lasts = dict(zip(paths, document.elements, strict=True))
    allowed: dict[_Candidate, list[_Path]] = {}
    for path in firsts:
        for candidate in path.possible:
            allowed.setdefault(candidate, []).append(path)
    further: dict[Element, tuple[_Candidate, ...]] = {}
    present = {name.lower() for path in firsts for name in path.names} | document.by_tag.keys()
    for candidate, where in allowed.items():
        if not candidate.selector.siblings <= present:
            continue
        box = document.root
        if len(where) <= MAX_LOCAL_PATHS:
            ends = [one for path in where for one in (firsts[path], lasts[path])]
            box = min(ends, key=INDEX).common_ancestor(max(ends, key=INDEX))
        on_paths = set(where)
        for element in select_within(document, candidate.selector, box):
            if paths[element.index] in on_paths:
                further[element] = (*further.get(element, ()), candidate)
    return further


@lru_cache(maxsize=RULES_KEPT)
def _in_order(candidates: tuple[_Candidate, ...]) -> tuple[Rule, ...]:
    return tuple([candidate.rule for candidate in sorted(candidates, key=RANK)])


def _in_reach(element: Element, candidates: tuple[_Candidate, ...]) -> list[_Candidate]:
    """A shadow root's rules stay within it, but for those of its host; the page's stay out."""
    own = element.attrs.get(SHADOW_MARK, "")
    hosted = [
        child.attrs.get(SHADOW_MARK) for child in element.children if child.tag == SHADOW_ROOT
    ]
    return [
        one
        for one in candidates
        if one.roots is None
        or not one.roots.isdisjoint(hosted if one.selector.is_of_host else [own])
    ]
