"""The controls that frame a listing: its toolbar and its pager."""

from collections.abc import Iterator
from itertools import pairwise

from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

MAX_PAGE_DIGITS = 3
# A comma or a bar may stand between two pages' numbers.
MAX_NUMBER_GAP = 2


def find_controls(layout: Layout) -> list[int]:
    """The places in `layout.runs` of the controls, in order."""
    return sorted([*_toolbars(layout), *_page_numbers(layout)])


def _toolbars(layout: Layout) -> Iterator[int]:
    toolbar = phrases("listings", "toolbar")
    shown = (line for line in layout.lines if not line.hidden)
    return (line.runs[0].index for line in shown if toolbar.starts(line.folded))


def _page_numbers(layout: Layout) -> Iterator[int]:
    """A link to page n + 1, beside the number n."""
    numbers = (
        run
        for run in layout.runs
        if len(run.text) <= MAX_PAGE_DIGITS and run.text.isdecimal() and not run.style.hidden
    )
    for one, other in pairwise(numbers):
        is_next = other.index - one.index <= MAX_NUMBER_GAP and int(other.text) == int(one.text) + 1
        if is_next and (one.link or other.link):
            yield one.index
