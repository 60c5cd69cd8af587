"""The entries and rows of a page that are records of a schema."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from extraction.html.element import Element
from extraction.schemas import Schema
from extraction.sdom.described.candidates import Candidate, Signal, group_by_line
from extraction.sdom.described.finders.overrides import merge_repeated
from extraction.sdom.described.lists.analogy import by_analogy
from extraction.sdom.described.lists.repeats import repeated_series
from extraction.sdom.described.lists.scopes import Scope, Series, find_series
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import Choice, choose
from extraction.sdom.described.ranking.support import is_enough
from extraction.sdom.described.titles.headings import own_page
from extraction.sdom.described.titles.of_entry import entry_titles
from extraction.visual.areas import Line

# The share of a series' entries that must be records on their own, and have a term in common.
SURE_SHARE = 1 / 3
ENTRY_SHARE = 0.5
MAX_LONE_LINES = 8


@dataclass(slots=True)
class Entry:
    """One of the records that a page lists. `link` leads to its own page."""

    scope: Scope
    choice: Choice
    block: Element | None
    link: str | None


class Shares:
    """A page's candidates, ready to be shared out among the parts of the page."""

    def __init__(self, candidates: Iterable[Candidate]) -> None:
        self._by_line = group_by_line(candidates)

    def within(self, scope: Scope) -> list[Candidate]:
        indexes = {line.index for line in scope.lines}
        inside = (one for line in scope.lines for one in self._by_line.get(line.index, ()))
        return merge_repeated(
            [one for one in inside if one.label_line is None or one.label_line in indexes]
        )


def find_entries(
    sheet: Sheet, schema: Schema, candidates: list[Candidate], about_words: int, heading: int | None
) -> list[Entry]:
    """In page order. What holds the line of the page's own `heading` is no entry."""
    shares = Shares(candidates)
    entries: list[Entry] = []
    taken: set[Line] = set() if heading is None else {sheet.lines[heading]}
    for series in (*find_series(sheet), *repeated_series(sheet, candidates, heading)):
        free = [scope for scope in series.scopes if scope.lines and taken.isdisjoint(scope.lines)]
        if heading is not None and len(free) > 1:
            # What shares a box with the page's heading, and not with its like, is the page's own.
            title, last = sheet.lines[heading].area.element, free[-1].lines[0].area.element
            free = [one for one in free if last in one.lines[0].area.element.common_ancestor(title)]
        shared = [shares.within(scope) for scope in free]
        if not any(shared):
            continue
        found = [_entry(sheet, schema, series, *pair) for pair in zip(free, shared, strict=True)]
        if _are_records(schema, found, about_words, is_whole=len(free) == len(series.scopes)):
            for choice, value in by_analogy(sheet, [(one.scope, one.choice) for one in found]):
                choice.enter(value.term.name, [(value.score(), value)])
            # Among its like, an entry that shows little more than its name is a record too.
            found = [
                one for one in found if (one.choice.title if schema.title else one.choice.values)
            ]
            taken.update(line for entry in found for line in entry.scope.lines)
            entries += found
    return sorted(entries, key=lambda entry: entry.scope.lines[0].index)


def _entry(
    sheet: Sheet, schema: Schema, series: Series, scope: Scope, within: list[Candidate]
) -> Entry:
    titles = entry_titles(sheet, schema.title, scope, within) if schema.title else []
    choice = choose([*within, *titles])
    return Entry(scope, choice, series.element, own_page(sheet, choice.title) or scope.link)


def _are_records(schema: Schema, entries: list[Entry], about_words: int, is_whole: bool) -> bool:
    """Whether most are records with a term in common, and not one record said twice."""
    sure = [
        one
        for one in entries
        if one.choice.values and is_enough(schema, one.choice, about_words, len(entries) > 1)
    ]
    if len(entries) == 1:
        # The last page of a list may have a single entry.
        return is_whole and any(_is_plainly_an_entry(one) for one in sure)
    named = [one for one in entries if one.choice.title or schema.title is None]
    by_term: defaultdict[str, list[str]] = defaultdict(list)
    for entry in named:
        for value in entry.choice.values:
            by_term[value.term.name].append(value.key)
    commonest = max(map(len, by_term.values()), default=0)
    titles = {title.key for one in named if (title := one.choice.title)}
    differ = any(len(set(keys)) > 1 for keys in by_term.values()) or any(one.link for one in named)
    return (
        len(sure) >= len(entries) * SURE_SHARE
        and commonest >= max(len(entries) * ENTRY_SHARE, 2)
        and len(titles) != 1
        and differ
    )


def _is_plainly_an_entry(entry: Entry) -> bool:
    """Whether it is short, and its title links to its own page and leads it or is labelled."""
    title = entry.choice.title
    if title is None or title.link is None or len(entry.scope.lines) > MAX_LONE_LINES:
        return False
    leads = entry.scope.link and Signal.LEADS_ENTRY in title.signals
    return bool(entry.link and (title.label or leads))
