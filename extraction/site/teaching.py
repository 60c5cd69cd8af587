"""Making a lesson of one correction: the slot in which the page holds the right value."""

from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from typing import Any

from extraction.errors import ExtractionError
from extraction.html.urls import same_page
from extraction.page import Page
from extraction.schemas import Lesson, Schema
from extraction.schemas.checking import nearest
from extraction.sdom.candidate import Candidate, key_of
from extraction.sdom.finders.taught import ANY_ELEMENT, EVERY_ELEMENT, SAME_KIND_OF_PAGE
from extraction.sdom.ranking import rank
from extraction.sdom.reading import ENTRY, PAGE, ROW, Draft
from extraction.sdom.slots import name_slots, path_of, resemblance

NEAREST_SHOWN = 5
MAX_SHOWN_LENGTH = 60
# These are made of several places or of none, so no one slot holds them.
UNTEACHABLE = ("url", "categories", "variants", "price_tiers", "images", "tax_included")


class LessonError(ExtractionError):
    """A correction that the record's pages do not bear out."""


def learn(
    pages: Iterable[Page], schema: Schema, record: Mapping[str, Any], term: str | None, value: str
) -> tuple[Lesson, list[Lesson]]:
    """The lesson, and the earlier ones that it overrules.

    `pages` are the record's, its own first, analysed with `explain`. An empty value says that the
    term has none, and no term that the thing is no record.
    """
    if term is not None and term not in schema.terms:
        raise LessonError(
            f"The schema {schema.name} has no term {term!r}; {nearest(term, schema.terms)}."
        )
    if value and (term in UNTEACHABLE or schema.terms[term or ""].terms):
        raise LessonError(
            f"The term {term} stands in no one place; `{term}=` says that there is none."
        )
    searching = [Lesson(term=term, slot=EVERY_ELEMENT, scope=scope) for scope in (PAGE, ENTRY, ROW)]
    seen: list[Candidate] = []
    for page in pages:
        taught = schema.taught([*schema.lessons, *(searching if value else ())])
        if (draft := _draft_of(page, taught, record)) is None:
            continue
        found = draft.weighed.get(term or "", [])
        name_slots(one for one in found if not one.slot.startswith(ANY_ELEMENT))
        wanted = _keys(page, schema, term or "", value) if value else set()
        right = [one for one in found if key_of(one.words) in wanted]
        # A struck sum is a candidate only for an explanation. Its element can still be taught.
        right = [one for one in right if not one.features.get("struck_or_hidden")]
        seen += found
        if right or not value:
            slot = max(right, key=_as_a_lesson).slot if right else None
            title = draft.best(draft.title or "")
            lesson = Lesson(
                term=term,
                slot=slot,
                scope=draft.scope,
                shape=tuple(draft.shape),
                title_slot=title.slot if title else "",
            )
            held: set[str | None] = {one.slot for one in found if one.method == "taught"}
            held |= {None} if term in draft.denied else set()
            return lesson, [one for one in schema.lessons if one.term == term and one.slot in held]
    raise LessonError(_not_found(term, value, seen))


def learn_record(page: Page, schema: Schema) -> tuple[Lesson, list[Lesson]]:
    """That the page and its like are each about one record; and the lessons that said otherwise."""
    draft = page.reader.read(schema).subject
    title = rank(draft.weighed.get(draft.title or "", ())).winner if draft else None
    if draft is None or title is None:
        raise LessonError(f"Nothing on the page {page.url} names a record.")
    lesson = Lesson(term=None, slot=path_of(title.place), scope=PAGE, shape=tuple(draft.shape))
    denials = (one for one in schema.lessons if (one.term, one.slot) == (None, None))
    return lesson, [
        one for one in denials if resemblance(one.shape, draft.shape) >= SAME_KIND_OF_PAGE
    ]


def _draft_of(page: Page, schema: Schema, record: Mapping[str, Any]) -> Draft | None:
    """The page's subject, or the entry that the record was read from."""
    reading = page.reader.read(schema)
    places = {
        one["xpath"] for one in record["evidence"].values() if same_page(one.get("page"), page.url)
    }
    for draft in reading.entries:
        title = draft.best(draft.title or "")
        is_its_card = not same_page(draft.url, page.url) and same_page(draft.url, record["url"])
        if is_its_card or (title and title.xpath in places and reading.listed):
            return draft
    return None if reading.listed and not same_page(page.url, record["url"]) else reading.subject


def _keys(page: Page, schema: Schema, term: str, value: str) -> set[str]:
    """The value as typed, and as the page would mean it: "1.299,00" or "£232"."""
    read = page.reader.context.reader.read(schema.terms[term], value, expected=True)
    return {key_of(value), key_of(str(read.value)) if read else ""} - {""}


def _as_a_lesson(candidate: Candidate) -> tuple[bool, bool, float, int]:
    """A place that a finder knows serves best, then one that is shown, then the smallest."""
    is_found = not candidate.slot.startswith(ANY_ELEMENT)
    return is_found, candidate.method != "markup", candidate.score, candidate.place.index


def _not_found(term: str | None, value: str, seen: list[Candidate]) -> str:
    values = sorted(dict.fromkeys(one.words for one in seen), key=lambda one: _distance(value, one))
    shown = ", ".join(repr(one[:MAX_SHOWN_LENGTH]) for one in values[:NEAREST_SHOWN])
    if not value:
        return "The record's pages no longer show it."
    return f"The record's pages do not show the {term} {value!r}." + (
        f" The nearest are {shown}." if shown else ""
    )


def _distance(value: str, other: str) -> float:
    try:
        return abs(float(value) - float(other))
    except ValueError:
        return -SequenceMatcher(None, value.casefold(), other.casefold()).ratio()
