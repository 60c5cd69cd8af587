"""One page's records for a schema other than `product`: its subject, or its entries."""

from collections import Counter, defaultdict

from extraction.schemas import Schema
from extraction.sdom import support
from extraction.sdom.candidate import Candidate, Features
from extraction.sdom.context import Context
from extraction.sdom.entries import drafts_of, own_page, read_entries
from extraction.sdom.finders.taught import is_taught_to_be_a_record
from extraction.sdom.ranking import score
from extraction.sdom.reader import draft_of, rank_term, read_title, read_values
from extraction.sdom.reading import DETAIL, LIST, PAGE, Reading
from extraction.sdom.scope import Scope
from extraction.sdom.series import find_series
from extraction.sdom.support import is_telling, value_support, values_of

# The share of a series' entries that must be records on their own, and have a term in common.
SURE_SHARE, COMMON_SHARE = 1 / 3, 1 / 2
MAX_LONE_LINES = 8
# A page with entries is still about one thing when it says this much of that thing.
OWN_SUPPORT = 1.5
# So few entries, with no pages of their own, may be the parts of one thing, such as its offices.
MAX_PARTS = 3
# The least share of a page's own text that its list makes up.
LIST_SHARE = 0.15
NO_NAMES = ("ill_shaped", "another_terms_value")


def read_things(page: Context, schema: Schema) -> Reading:
    subject = Scope(page, schema, PAGE, page.lines)
    read_title(subject)
    read_values(subject)
    about = support.count_about_words(subject)
    heading = _heading_line(subject)
    entries = _find_entries(subject, about, heading)
    kinds = []
    if entries:
        listed = {line.index for entry in entries for line in entry.lines}
        _set_aside(subject, listed)
        is_outweighed = _outweighs(subject, entries, about)
        features: Features = {"entries": 1, "outweighed": is_outweighed}
        kinds.append(Candidate("kind", LIST, "", features=features))
        if is_outweighed:
            _set_aside(subject, _lines_of_other_things(subject, entries))
        subject.listed_lines = listed
    features = support.of_a_thing(subject, about)
    features["lists_its_like"] = bool(kinds) and not kinds[0].features["outweighed"]
    # A title that links away is that of a lone entry.
    is_listed = not entries and heading is None and own_page(subject) is not None
    features["taught_to_be_one"] = is_taught_to_be_a_record(subject)
    kinds.append(Candidate("kind", LIST if is_listed else DETAIL, "", features=features))
    score(kinds, support.TABLES)
    drafts = drafts_of([subject] if is_listed else entries)
    return Reading(subject=draft_of(subject, page.document.url), entries=drafts, kinds=kinds)


def _is_enough(scope: Scope, about: int, is_repeated: bool = False) -> bool:
    features = support.of_a_thing(scope, about) | {"among_its_like": is_repeated}
    thing = Candidate("kind", DETAIL, "", features=features)
    score([thing], support.TABLES)
    return thing.score > 0


def _heading_line(subject: Scope) -> int | None:
    """The line of the title, where it is plainly the whole page's and no entry's."""
    if (title := subject.title) is None:
        return None
    has = title.features.get
    is_plain = (
        has("is_page_title") or has("opens_page_title") or (has("in_page_title") and has("large"))
    )
    return title.line if is_plain and not has("links_away") else None


def _find_entries(subject: Scope, about: int, heading: int | None) -> list[Scope]:
    """In page order. What holds the line of the page's own heading is no entry."""
    lines = subject.page.lines
    entries: list[Scope] = []
    taken = subject.nested_lines | (set() if heading is None else {heading})
    valued = {
        one.line
        for found in subject.candidates.values()
        for one in found
        if one.method != "markup" and one.term != (subject.title and subject.title.term)
    }
    for series in find_series(subject, heading):
        free = [one for one in series if one.lines and taken.isdisjoint(x.index for x in one.lines)]
        if heading is not None and len(free) > 1:
            # What shares a box with the page's heading, and not with its like, is the page's own.
            title, last = lines[heading].area.element, free[-1].lines[0].area.element
            free = [one for one in free if last in one.lines[0].area.element.common_ancestor(title)]
        has_bylines = any(term.byline for term in subject.schema.terms.values())
        if not has_bylines and valued.isdisjoint(line.index for one in free for line in one.lines):
            continue
        read_entries(free)
        if free and _are_records(free, about, is_whole=len(free) == len(series)):
            # Among its like, an entry that shows little more than its name is a record too.
            found = [one for one in free if (one.title if one.schema.title else values_of(one))]
            taken.update(line.index for entry in found for line in entry.lines)
            entries += found
    return sorted(entries, key=lambda entry: entry.lines[0].index)


def _are_records(entries: list[Scope], about: int, is_whole: bool) -> bool:
    """Whether most are records with a term in common, and not one record said twice."""
    sure = [one for one in entries if values_of(one) and _is_enough(one, about, len(entries) > 1)]
    if len(entries) == 1:
        # The last page of a list may have a single entry: short, and linked by its title.
        title = sure[0].title if sure and len(sure[0].lines) <= MAX_LONE_LINES else None
        is_linked = title is not None and bool(title.source and title.source[0].link)
        is_linked &= not (title and any(map(title.features.get, NO_NAMES)))
        return is_whole and is_linked and own_page(entries[0]) is not None
    named = [one for one in entries if one.title or one.schema.title is None]
    by_term: defaultdict[str, list[str]] = defaultdict(list)
    for entry in named:
        for value in values_of(entry):
            by_term[value.term].append(value.key)
    commonest = max(map(len, by_term.values()), default=0)
    differ = any(len(set(keys)) > 1 for keys in by_term.values()) or any(map(own_page, named))
    return (
        len(sure) >= len(entries) * SURE_SHARE
        and commonest >= max(len(entries) * COMMON_SHARE, 2)
        and len({one.title.key for one in named if one.title}) != 1
        and differ
    )


def _set_aside(subject: Scope, lines: set[int]) -> None:
    """Rank the page's own values again, with those in the lines marked as an entry's."""
    for name, found in subject.candidates.items():
        for one in found:
            one.features["of_an_entry"] = one.line in lines
        rank_term(subject, subject.schema.terms[name])


def _outweighs(subject: Scope, entries: list[Scope], about: int) -> bool:
    """Whether what the page says outside its entries makes it a page about one thing."""
    own, heading = value_support(subject), _heading_line(subject)
    is_record = own > 0 and _is_enough(subject, about)
    if _may_be_parts(entries):
        if heading is not None and not all(map(_is_a_thing, entries)):
            return True
        return is_record or (is_telling(subject) and not any(map(is_telling, entries)))
    if own >= OWN_SUPPORT or (heading is not None and _are_asides(subject, entries, heading)):
        return is_record
    typical = sum(map(value_support, entries)) / len(entries)
    if subject.page.view.kind in ("list", "table") and not is_telling(subject):
        # A stray sum or date stands on any listing.
        return is_record and own > typical and len(values_of(subject)) > 1
    return is_record and own >= typical


def _are_asides(subject: Scope, entries: list[Scope], heading: int) -> bool:
    """The list that a page is about follows its heading, and is a good part of its text."""
    view, listed = subject.page.view, [line for entry in entries for line in entry.lines]
    length, whole = (
        sum(len(line.text) for line in lines) for lines in (listed, view.content_lines)
    )
    return view.kind == "detail" or listed[-1].index < heading or length < LIST_SHARE * whole


def _lines_of_other_things(subject: Scope, entries: list[Scope]) -> set[int]:
    if _may_be_parts(entries):
        return set()
    lines = {line.index for entry in filter(_is_a_thing, entries) for line in entry.lines}
    if not any(map(is_telling, entries)):
        # Entries repeat their labels. One that stands once is a row of the subject's own table.
        labelled = [
            one
            for found in subject.candidates.values()
            for one in found
            if one.features.get("labelled")
        ]
        counts = Counter(one.label for one in labelled)
        lines -= {one.line for one in labelled if counts[one.label] == 1}
    return lines


def _is_a_thing(entry: Scope) -> bool:
    """A lone fact with no page of its own, such as a second price, may be the page's."""
    return own_page(entry) is not None or is_telling(entry) or len(values_of(entry)) > 1


def _may_be_parts(entries: list[Scope]) -> bool:
    """People and other things with telling names are never mere parts."""
    return len(entries) <= MAX_PARTS and not (
        any(map(own_page, entries)) or all(map(is_telling, entries))
    )
