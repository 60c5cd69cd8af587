"""Rows of page numbers: `1 2 [3] 4 … 20`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from extraction.blocks.measures import SCRIPTED_LINKS
from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.discovery.anchors import Anchor, names_of
from extraction.discovery.refinements import names_a_filter, refining_names
from extraction.discovery.series import differ_by_number, paging, same_series
from extraction.html.urls import Address
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

NUMBERED = re.compile(r"(\D{0,12}?)\s*(\d{1,5})\s*(\D{0,3})")
PLAIN_NUMBER = re.compile(r"(?<![\d.,])\d{1,5}(?![.,]?\d)")
CURRENT = re.compile(r"current|active|selected")
# Between two numbers of a row stand at most an ellipsis, separators and the current number.
MAX_GAP_RUNS = 6
MAX_GAP_LENGTH = 40
# How far the current number may stand from the row's first or last link.
REACH_RUNS = 3
# A table with so many numbers in a row is a month.
DAYS_IN_A_MONTH = 28


@dataclass(slots=True)
class NumberRow:
    links: list[tuple[int, Anchor]]
    current: int

    @property
    def successor(self) -> Anchor | None:
        return next((link for number, link in self.links if number == self.current + 1), None)


def find_number_row(view: View, anchors: list[Anchor], here: Address) -> NumberRow | None:
    """The row that pages through this page's own listing."""
    found = []
    for links in _rows(view.layout, anchors):
        others = [link.address for _, link in links if link.address != here]
        if not others or _narrows(others[0], here):
            continue
        is_own = any(same_series(place, here) or differ_by_number(place, here) for place in others)
        current = _current(view.layout, links, here, is_own)
        if current is None or not _is_pager(links, current, is_own):
            continue
        if not _is_calendar(view.layout, links):
            found.append((not is_own, NumberRow(links, current)))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _narrows(place: Address, here: Address) -> bool:
    """Stars and columns are counted from 1 too."""
    return not paging(place).is_marked and any(map(names_a_filter, refining_names(place, here)))


def _number_of(anchor: Anchor) -> int | None:
    found = NUMBERED.fullmatch(anchor.label)
    if found is None or not anchor.runs or anchor.element.attrs["href"].startswith("#"):
        return None
    words = phrases("pagers", "page").all
    if all(not word or word.strip(" .:") in words for word in (found[1], found[3])):
        return int(found[2])
    return None


def _rows(layout: Layout, anchors: list[Anchor]) -> Iterator[list[tuple[int, Anchor]]]:
    """Runs of links whose numbers rise, with next to nothing between them."""
    row: list[tuple[int, Anchor]] = []
    for anchor in anchors:
        number = _number_of(anchor)
        if number is None:
            continue
        if row and not (number > row[-1][0] and _are_close(layout, row[-1][1], anchor)):
            yield row
            row = []
        row.append((number, anchor))
    if row:
        yield row


def _are_close(layout: Layout, left: Anchor, right: Anchor) -> bool:
    start, end = left.runs[-1].index + 1, right.runs[0].index
    if end - start > MAX_GAP_RUNS:
        return False
    return sum(len(run.text) for run in layout.runs[start:end]) <= MAX_GAP_LENGTH


def _current(
    layout: Layout, links: list[tuple[int, Anchor]], here: Address, is_own: bool
) -> int | None:
    """The number that is marked, or is no link, or that the row or the address implies."""
    numbers = {number for number, _ in links}
    marked = [number for number, link in links if link.address == here or _is_marked(link)]
    if len(marked) == 1:
        return marked[0]
    for number in _plain_numbers(layout, links):
        if number not in numbers and (number + 1 in numbers or number - 1 in numbers):
            return number
    if is_own and min(numbers) <= 2 and not paging(here).is_marked:
        return 1
    return paging(here).number if is_own else None


def _is_marked(link: Anchor) -> bool:
    holders = (link.element, link.element.parent or link.element)
    return any(
        holder.attrs.get("aria-current", "false") != "false"
        or (CURRENT.search(names := names_of(holder)) and "inactive" not in names)
        for holder in holders
    )


def _plain_numbers(layout: Layout, links: list[tuple[int, Anchor]]) -> Iterator[int]:
    """The numbers that are no links and keep the row's order: inside it, before it, after it."""
    for (low, left), (high, right) in pairwise(links):
        between = _numbers_in(layout, left.runs[-1].index + 1, right.runs[0].index)
        yield from (number for number in between if low < number < high)
    (low, first), (high, last) = links[0], links[-1]
    start, end = first.runs[0].index, last.runs[-1].index + 1
    if low - 1 in _numbers_in(layout, max(0, start - REACH_RUNS), start)[-1:]:
        yield low - 1
    if high + 1 in _numbers_in(layout, end, end + REACH_RUNS)[:1]:
        yield high + 1


def _numbers_in(layout: Layout, start: int, end: int) -> list[int]:
    return [
        int(number)
        for run in layout.runs[start:end]
        if len(run.text) <= MAX_GAP_LENGTH
        and (run.link is None or run.link.attrs["href"].startswith(SCRIPTED_LINKS))
        for number in PLAIN_NUMBER.findall(run.text)
    ]


def _is_pager(links: list[tuple[int, Anchor]], current: int, is_own: bool) -> bool:
    """Sizes and years come in rows too, but they neither start at 1 nor say `page`."""
    if any(paging(link.address).is_marked for _, link in links):
        return True
    starts_at_one = min(current, links[0][0]) == 1
    return starts_at_one and (links[0][1].region is not Region.FILTER or not is_own)


def _is_calendar(layout: Layout, links: list[tuple[int, Anchor]]) -> bool:
    cell = links[0][1].element.parent
    table = cell.closest("table") if cell and cell.tag == "td" else None
    if table is None or paging(links[0][1].address).is_marked:
        return False
    return len(layout.document.all("td", table)) >= DAYS_IN_A_MONTH
