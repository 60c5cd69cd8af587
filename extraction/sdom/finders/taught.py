"""What a user has taught: a term's slot, that there is none, or whether the thing is a record."""

from collections.abc import Iterator

from extraction.html.element import Element
from extraction.html.images import image_address
from extraction.schemas import Lesson, Term
from extraction.sdom.candidate import Candidate
from extraction.sdom.finders.overrides import in_element
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.sdom.slots import SAME_TEMPLATE, name_slots, path_of, resemblance

# Marks the slots of elements that no finder would have proposed.
ANY_ELEMENT = "element:"
# Asks for them all, so that a new lesson can choose among them.
EVERY_ELEMENT = "element:*"
# It takes more likeness than a template's for a page to be thrown out with another.
SAME_KIND_OF_PAGE = 0.7
MAX_LINES = 80


def apply_lessons(scope: Scope, term: Term, candidates: list[Candidate]) -> None:
    """The taught slot wins wherever it is found. Elsewhere the page's own ranking stands."""
    for lesson in scope.schema.lessons:
        if lesson.term != term.name or lesson.slot is None or lesson.scope != scope.kind:
            continue
        if lesson.slot == EVERY_ELEMENT:
            if not any(one.slot.startswith(ANY_ELEMENT) and not one.is_users for one in candidates):
                candidates += in_any_element(scope, term)
            continue
        if lesson.slot.startswith(ANY_ELEMENT):
            path = lesson.slot.rpartition("@")[2].partition("#")[0]
            found = [one for one in in_any_element(scope, term, path) if one.slot == lesson.slot]
            candidates += found
        else:
            name_slots(one for one in candidates if not one.slot.startswith(ANY_ELEMENT))
            found = [one for one in candidates if one.slot == lesson.slot]
        for one in found:
            one.method, one.features["chosen_by_the_user"] = "taught", 1


def in_any_element(scope: Scope, term: Term, path: str | None = None) -> list[Candidate]:
    """The term's value in each element of the scope, or in those at one path."""
    page, found = scope.page, []
    elements = page.document.subtree(page.document.body) if scope.kind == PAGE else scope.elements
    tag = path and path.rpartition("/")[2].partition(".")[0]
    for element in elements:
        if (tag and (element.tag != tag or path_of(element) != path)) or not _may_hold(
            scope, element
        ):
            continue
        text = image_address(page.document, element) if element.tag == "img" else None
        if (text is None or term.type == "url") and (one := in_element(scope, term, element, text)):
            nodes = scope.tree.above(one.line or 0)[:1]
            one.label = nodes[0].label if nodes else None
            one.features = {"proposed_by_no_finder": 1}
            found.append(one)
    name_slots(found, ANY_ELEMENT)
    return found


def _may_hold(scope: Scope, element: Element) -> bool:
    return element.tag == "img" or 0 < len(scope.page.layout.lines_in(element)) <= MAX_LINES


def denied(scope: Scope, title_slot: str) -> Iterator[str | None]:
    """The terms that things of this template were taught not to have; None for being no record."""
    for lesson in scope.schema.lessons:
        if (
            lesson.slot is None
            and lesson.scope == scope.kind
            and _is_like(scope, lesson, title_slot)
        ):
            yield lesson.term


def is_taught_to_be_a_record(scope: Scope) -> bool:
    lessons = [one for one in scope.schema.lessons if one.term is None and one.slot]
    if not (lessons and scope.title):
        return False
    path = path_of(scope.title.place)
    return any(one.slot == path and _is_like(scope, one, path) for one in lessons)


def _is_like(scope: Scope, lesson: Lesson, title_slot: str) -> bool:
    if scope.kind != PAGE:
        return lesson.title_slot == title_slot
    least = SAME_TEMPLATE if lesson.term else SAME_KIND_OF_PAGE
    return resemblance(lesson.shape, scope.page.shape) >= least
