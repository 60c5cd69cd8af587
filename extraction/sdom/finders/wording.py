"""Values that no label rules, but that words, a place or a class name announce.

"by Ann Lee", "Ann Lee (Author)", "320 pages", a name beneath the title, `<span class=author>`.
"""

import re
from collections.abc import Iterator

from extraction.query.terms import WORDED_TYPES
from extraction.schemas import Term
from extraction.schemas.labels import label_key
from extraction.sdom.candidate import Candidate, Features
from extraction.sdom.finders.shapes import MAX_FACT_LINE_LENGTH, is_ruled_out, shape_in
from extraction.sdom.finders.values import CLAUSE, in_excerpts, linked_value, without_raised
from extraction.sdom.names import names_section
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.structure.excerpt import Excerpt, excerpts_of, lowered
from extraction.values.characters import SPACED_WORD
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

# How many characters may stand between announcing words and their value.
LEAD_GAP = len(" on: ")
MAX_ABBREVIATION_LENGTH = len("Corp.")
NUMBER_AT_END = re.compile(r"\d[\d.,]{0,12} ?$")
MAX_BYLINE_LENGTH, BYLINE_LINES = 60, 2
MAX_NAMED_LINES, MAX_NAMED_ADDRESS_LINES, MAX_NAMED_LENGTH = 2, 5, 100
# The folder or parameter by which a link says what it leads to: /author/ann-lee, ?genre=drama.
LINK_WORD = re.compile(r"(?<=[/?&])[a-zA-Z_-]{4,20}(?=[/=][^/&])")


def find_announced(scope: Scope, term: Term) -> Iterator[Candidate]:
    for line in scope.lines:
        if not line.runs or line.runs[0].element.tag == "option":
            continue
        if term.after:
            yield from _led_in(scope, term, line)
        if not term.title and len(line.text) <= MAX_FACT_LINE_LENGTH:
            yield from _beside_synonym(scope, term, line)
    if term.byline:
        yield from _bylines(scope, term)
    if not (term.title or term.labelled):
        yield from _named_in_code(scope, term)


def _found(
    scope: Scope, term: Term, place: Excerpt, features: Features, label: Excerpt | None = None
) -> Iterator[Candidate]:
    is_expected = "byline" not in features and not (term.type == "money" and label is None)
    if place.has_words and (found := in_excerpts(scope, term, [place], is_expected)):
        found.features, found.label = features, label and label.text
        yield found


def _until_label(scope: Scope, line: Line, start: int) -> Excerpt:
    starts = (label.start for label in scope.tree.labels_in(line))
    return Excerpt(line, start, next((one for one in starts if one >= start), len(line.text)))


def _led_in(scope: Scope, term: Term, line: Line) -> Iterator[Candidate]:
    """What follows words such as "by" or "posted on"."""
    found = term.lead_ins.search(lowered(line))
    if found is None or is_ruled_out(term, lead := Excerpt(line, *found.span)):
        return
    rest = _until_label(scope, line, lead.end)
    if not rest.has_words and lead.start == 0 and rest.end == len(line.text):
        rest = next(map(Excerpt.whole, scope.page.lines_after(line, 1)), rest)
    if term.type in WORDED_TYPES:
        rest = _proper_name(term, rest)
    elif not _begins_at_once(scope, term, rest):
        return
    is_set_apart = len(line.text) <= MAX_FACT_LINE_LENGTH and rest.link
    is_mention = _is_in_sentence(lead) and not is_set_apart and not term.title
    yield from _found(scope, term, rest, {"mentioned" if is_mention else "led_in": 1}, lead)


def _is_in_sentence(words: Excerpt) -> bool:
    """Whether the words run on from others, as in "Book your hotel by phone"."""
    line = words.line
    is_fact_line = len(line.text) <= MAX_FACT_LINE_LENGTH
    begins_run = is_fact_line and any(one.offset == words.start for one in line.runs)
    return len(CLAUSE.split(line.text[: words.start])[-1].split()) > 1 and not begins_run


def _beside_synonym(scope: Scope, term: Term, line: Line) -> Iterator[Candidate]:
    """A term's own word after its value, in a link to it, or some way before a date."""
    found = term.labels.search(lowered(line))
    if found is None or is_ruled_out(term, word := Excerpt(line, *found.span)):
        return
    if any(one.start < word.end <= one.end for one in scope.tree.labels_in(line)):
        return
    before, after = line.text[: word.start], line.text[word.end :]
    number = NUMBER_AT_END.search(before)
    if number and term.type in ("integer", "number"):
        yield from _found(scope, term, Excerpt(line, *number.span()), {"led_in": 1}, word)
    elif before.endswith("(") and after.startswith(")") and term.type in WORDED_TYPES:
        place = Excerpt.whole(line) if term.repeated else Excerpt(line, 0, word.start - 1)
        yield from _found(scope, term, place, {"led_in": 1, "role_in_brackets": 1}, word)
    elif word.link and term.type == "url" and (address := linked_value(scope, term, word.link)):
        if scope.page.names.host not in address or address.count("http") > 1:
            yield from _found(scope, term, word, {"led_in": 1}, word)
    elif term.type == "date":
        rest = _until_label(scope, line, word.end)
        if _begins_at_once(scope, term, rest):
            yield from _found(scope, term, rest, {"led_in": 1}, word)
        elif date := in_excerpts(scope, term, [rest], expected=False):
            date.features, date.label = {"mentioned": 1, "after_its_word": 1}, word.text
            yield date


def _begins_at_once(scope: Scope, term: Term, rest: Excerpt) -> bool:
    span = shape_in(scope, term, rest.text, expected=True)
    return span is not None and span[0] <= LEAD_GAP


def _proper_name(term: Term, excerpt: Excerpt) -> Excerpt:
    """The capitalised words with which the excerpt begins, and the small words between them."""
    first = next(excerpt.split(CLAUSE), excerpt)
    small = phrases("described", "minor_words").all | phrases("described", "and").all
    if term.type == "person" and not term.repeated:
        small = phrases("described", "name_particles").all
    end = 0
    for word in SPACED_WORD.finditer(first.text):
        if (end and word[0] in small) or not any(map(str.isalnum, word[0])):
            continue
        if word[0][0].islower() or not word[0][0].isalpha():
            break
        end = word.end()
        is_family_name = term.type == "person" and word.start() and len(word[0]) > len("Jr.")
        if word[0].endswith(".") and (is_family_name or len(word[0]) > MAX_ABBREVIATION_LENGTH):
            return first.part(0, end - 1)
    return first.part(0, end)


def _bylines(scope: Scope, term: Term) -> Iterator[Candidate]:
    """A proper name and no more, after a dash in the title's own line or in the lines beneath."""
    if scope.title is None or scope.title.source is None:
        return
    title: Excerpt = scope.title.source[-1]
    places = [
        _until_label(scope, one, 0) for one in scope.page.lines_after(title.line, BYLINE_LINES)
    ]
    if (rest := Excerpt(title.line, title.end, len(title.line.text))).text.lstrip()[:1] in "-–—":
        places.insert(0, rest.stripped(" -–—"))
    for place in places:
        first = next(place.split(CLAUSE), None)
        if first is None or len(first.text) > MAX_BYLINE_LENGTH or names_section(first.text):
            continue
        if len(first.runs) > 1 and not term.repeated:
            first = Excerpt.of(first.runs[0])
        opening = next(without_raised(first)).text.strip(" ,.")
        is_own = scope.kind == PAGE or any(one.index == first.line.index for one in scope.lines)
        if (
            is_own
            and opening[:1].isalpha()
            and _proper_name(term, first).text.strip().startswith(opening)
        ):
            yield from _found(scope, term, first, {"byline": 1})


def _named_in_code(scope: Scope, term: Term) -> Iterator[Candidate]:
    """Short texts whose element's class, id or link is named after the term."""
    page, layout = scope.page, scope.page.layout
    names = {label_key(name.lower()) for name in (*term.markup, term.name)}
    names |= {f"{name}s" for name in names}
    elements = (
        page.named_as(names)
        + [
            link
            for link in page.document.all("a")
            if "/" in (href := link.attrs.get("href", ""))
            and not names.isdisjoint(map(label_key, LINK_WORD.findall(href.lower())))
        ]
        if scope.kind == PAGE
        else [one for one in scope.elements if page.is_named_as(one, names)]
    )
    most = MAX_NAMED_ADDRESS_LINES if term.type == "address" else MAX_NAMED_LINES
    for element in elements:
        excerpts = excerpts_of(layout.runs_in(element)) if page.size(element) <= most else []
        if not excerpts or sum(len(one.text) for one in excerpts) > MAX_NAMED_LENGTH:
            continue
        place = excerpts[0]
        # What has a label is the label's business.
        is_labelled = any(one.start < place.end for one in scope.tree.labels_in(place.line))
        if not is_labelled and not term.false_friends.search(fold(place.line.text)):
            yield from _found(scope, term, place, {"class_named": 1})
