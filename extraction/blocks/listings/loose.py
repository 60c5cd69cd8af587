"""Entries that the markup does not set side by side: unclosed tags, and preformatted lines."""

from collections.abc import Iterator

from extraction.blocks.listings.groups import Group
from extraction.blocks.listings.stretches import PRICE, Survey, look_of
from extraction.html.element import Element

MIN_ENTRIES = 3
# What follows the listing ends up inside its last entries.
MAX_TRAILING = 3


def find_loose_groups(survey: Survey) -> Iterator[Group]:
    if len(survey.price_tags) >= MIN_ENTRIES:
        yield from _nested_in_one_another(survey)
        yield from _preformatted(survey)


def _nested_in_one_another(survey: Survey) -> Iterator[Group]:
    """Where an entry's tag is never closed, each entry holds all that follow it."""
    layout, taken = survey.layout, 0
    for element in layout.document.elements:
        if element.index < taken or not (following := _next_within(element)):
            continue
        chain = [element]
        while following:
            chain.append(following)
            following = _next_within(following)
        taken = chain[-1].index
        members = []
        for one, inner in zip(chain, [*chain[1:], None], strict=True):
            own = [child for child in one.children if inner is None or child.index < inner.index]
            end = layout.run_starts[inner.index] if inner else layout.run_ends[one.index]
            members.append(survey.between(own or [one], layout.run_starts[one.index], end))
        if len(priced := [member for member in members if member.traits & PRICE]) >= MIN_ENTRIES:
            yield Group(priced)


def _next_within(element: Element) -> Element | None:
    """A child like the element itself, after the element's own content."""
    for child in element.children[1:][-MAX_TRAILING:]:
        if child.tag == element.tag and look_of(child) == look_of(element):
            return child
    return None


def _preformatted(survey: Survey) -> Iterator[Group]:
    """In a plain-text price list each line is an entry."""
    lines = dict.fromkeys(
        tag.line for tag in survey.price_tags if tag.figure.style.keeps_line_breaks
    )
    members = [
        survey.between([line.element], line.runs[0].index, line.runs[-1].index + 1)
        for line in lines
    ]
    if len(priced := [member for member in members if member.traits & PRICE]) >= MIN_ENTRIES:
        yield Group(priced)
