"""Candidates with no label: "by Ann Lee", a telephone number, a known genre, an address block."""

import re
from collections.abc import Iterator

from extraction.query.typed import DISTINCTIVE
from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.labels import Label
from extraction.sdom.described.sheet import Sheet
from extraction.sdom.described.stretch import Stretch
from extraction.sdom.described.values import BAR, WORDED_TYPES, candidate, linked_value
from extraction.values.addresses import may_be_street, names_town
from extraction.values.money import format_amount
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

# Longer lines are paragraphs, in which only an unmistakable value counts.
LONGEST_FACT_LINE = 160
LONGEST_PARAGRAPH = 2000
# How many characters may stand between a label with no colon and its value.
LABEL_GAP = 3
# How far before a value, and after it, a word like "fax" still speaks of it.
REACH_BEFORE = 24
ASIDE_AFTER = re.compile(r" ?\([^()]{1,24}\)| ?[^\W\d]{3,9}(?=$|[,;|])")
# A value that makes up this much of its text stands on its own.
OWN_SHARE = 0.6
MOST_WORDS_BEFORE_LEAD_IN = 1
CLAUSE = re.compile(r"[|•·｜»›;]|\s[/>–—-]\s")
LIST_ITEM = re.compile(r"[,/&()]|\band\b")
NAME_WORD = re.compile(r"\S+")


def unlabelled(sheet: Sheet) -> Iterator[Candidate]:
    for term in sheet.terms.values():
        if term.terms or term.title:
            continue
        is_typed = term.type not in WORDED_TYPES
        is_known = term.type in DISTINCTIVE or term.looks_like or term.examples
        for line in sheet.lines:
            if not line.runs or len(line.text) > LONGEST_PARAGRAPH:
                continue
            if term.after:
                yield from _led_in(sheet, term, line)
            if (is_typed or is_known) and len(line.text) <= LONGEST_FACT_LINE:
                yield from _beside_synonym(sheet, term, line)
            if is_known and not term.labelled and term.type != "money":
                yield from _recognised(sheet, term, line)
        if not term.labelled:
            yield from _prices(sheet, term) if term.type == "money" else _in_links(sheet, term)


def _led_in(sheet: Sheet, term: Term, line: Line) -> Iterator[Candidate]:
    """What follows words such as "by" or "posted on"."""
    lead = term.lead_ins.search(line.text.lower())
    if lead is None or _is_ruled_out(term, Stretch(line, *lead.span())):
        return
    rest = Stretch(line, lead.end(), _next_label(sheet, line, lead.end()))
    if not rest.has_words and lead.start() == 0 and rest.end == len(line.text):
        rest = next(map(Stretch.whole, sheet.lines_after(line, 1)), rest)
    if term.type in WORDED_TYPES:
        rest = _proper_name(rest)
    found = candidate(sheet, term, rest, Signal.LED_IN) if rest.has_words else None
    if found and (term.type in WORDED_TYPES or _begins_at_once(sheet, term, rest)):
        words_before = CLAUSE.split(line.text[: lead.start()])[-1].split()
        begins_run = any(run.offset == lead.start() for run in line.runs)
        is_set_apart = len(line.text) <= LONGEST_FACT_LINE and (begins_run or found.link)
        if len(words_before) > MOST_WORDS_BEFORE_LEAD_IN and not is_set_apart:
            found.signals[0] = Signal.MENTIONED
        found.label = line.text[lead.start() : lead.end()]
        yield found


def _proper_name(stretch: Stretch) -> Stretch:
    """The capitalised words with which the stretch begins, and the small words between them."""
    first = next(stretch.split(CLAUSE), stretch)
    small = phrases("described", "minor_words").all | phrases("described", "and").all
    end = 0
    for word in NAME_WORD.finditer(first.text):
        if word[0] in small or not any(map(str.isalnum, word[0])):
            continue
        if word[0][0].islower() or (end and word[0][0].isdigit()):
            break
        end = word.end()
        if word[0].endswith(".") and len(word[0]) > len("Corp."):
            return first.part(0, end - 1)
    return first.part(0, end)


def _beside_synonym(sheet: Sheet, term: Term, line: Line) -> Iterator[Candidate]:
    """A label with no colon in the value's own text: "Tel 555 0100", "320 pages"."""
    label = term.labels.search(line.text.lower())
    if label is None or _is_ruled_out(term, Stretch(line, *label.span())):
        return
    shape = _span(sheet, term, line.text, expected=False) if term.looks_like else None
    if shape and shape[0] <= label.start() < shape[1]:
        return  # The word is part of the value, as in "27 mpg".
    rest = Stretch(line, label.end(), _next_label(sheet, line, label.end()))
    found = None
    if term.type in ("integer", "number") and not rest.text.lstrip().startswith(":"):
        number = re.search(r"\d[\d.,]* ?$", line.text[: label.start()])
        found = number and candidate(sheet, term, Stretch(line, *number.span()), Signal.LED_IN)
    is_labelled = any(
        one.place.end >= label.end() > one.place.start for one in _labels(sheet, line)
    )
    if not found and not is_labelled and _begins_at_once(sheet, term, rest):
        found = candidate(sheet, term, rest, Signal.LED_IN)
    if found:
        found.label = line.text[label.start() : label.end()]
        yield found


def _begins_at_once(sheet: Sheet, term: Term, rest: Stretch) -> bool:
    span = _span(sheet, term, rest.text, expected=True)
    return span is not None and span[0] <= LABEL_GAP


def _span(sheet: Sheet, term: Term, text: str, expected: bool) -> tuple[int, int] | None:
    """Where the text holds something that only this term's values look like."""
    if term.looks_like and (span := sheet.reader.searcher.search(term.looks_like, text)):
        return span
    if term.examples and (example := term.known_values.search(text.lower())):
        return example.span()
    if term.looks_like or term.type in ("text", "person"):
        return None
    found = sheet.reader.read(term, text, expected and term.type != "address")
    return found and (found.start, found.end)


def _recognised(sheet: Sheet, term: Term, line: Line) -> Iterator[Candidate]:
    """Values whose shape tells what they are."""
    if term.type == "address" and _precedes_town(sheet, line):
        yield from filter(None, [candidate(sheet, term, Stretch.whole(line), Signal.RECOGNISED)])
        return
    if _span(sheet, term, line.text, expected=False) is None and not term.looks_like:
        return
    for clause in _clauses(sheet, term, line):
        span = _span(sheet, term, clause.text, expected=False)
        if span is None or _is_ruled_out(term, place := clause.part(*span)):
            continue
        stands_alone = _stands_alone(term, place, clause)
        if not stands_alone and (term.type == "choice" or not _has_shape(term)):
            continue
        is_list = term.repeated and stands_alone and term.type != "address"
        source = Signal.RECOGNISED if stands_alone else Signal.MENTIONED
        found = candidate(sheet, term, clause if is_list else place, source)
        if found and not (term.type == "url" and sheet.is_own_site(str(found.value))):
            yield found


def _has_shape(term: Term) -> bool:
    return term.type in DISTINCTIVE or term.looks_like is not None


def _clauses(sheet: Sheet, term: Term, line: Line) -> Iterator[Stretch]:
    """The parts of a line that could each be a value: those between its labels and separators."""
    start = 0
    for label in (*_labels(sheet, line), None):
        end = label.place.start if label else len(line.text)
        # A shape may hold a separator, as "27 city / 36 highway" does.
        yield from Stretch(line, start, end).split(BAR if _has_shape(term) else CLAUSE)
        start = label.place.end if label else end


def _stands_alone(term: Term, place: Stretch, clause: Stretch) -> bool:
    """Whether the value is most of its text or its own element, or one of a list of its like."""
    if term.type in ("email", "phone", "address") and len(clause.text) <= LONGEST_FACT_LINE:
        return True
    length = place.end - place.start
    around = next((one for one in clause.split(CLAUSE) if one.end >= place.end), clause)
    own_run = sum(len(run.text) for run in place.runs)
    if length >= OWN_SHARE * len(around.text.strip()):
        return True
    if length >= OWN_SHARE * own_run and len(clause.text) <= LONGEST_FACT_LINE:
        return _has_shape(term) or len(clause.runs) > len(clause.text.split()) * OWN_SHARE
    items = [fold(one.text) for one in clause.split(LIST_ITEM)]
    return sum(map(term.known_values.is_all_of, items)) * 2 >= len(items) > 1


def _precedes_town(sheet: Sheet, line: Line) -> bool:
    following = next(sheet.lines_after(line, 1), None) if may_be_street(line.text) else None
    return following is not None and names_town(following.text) and not names_town(line.text)


def _is_ruled_out(term: Term, place: Stretch) -> bool:
    """Whether a word such as "fax" stands just before the value, or alone just after it."""
    if not term.unlike:
        return False
    text = place.line.text.lower()
    before = re.split(r"\d\)?[ ,;]|\)|[|•]", text[max(place.start - REACH_BEFORE, 0) : place.start])
    after = ASIDE_AFTER.match(text, place.end)
    around = before[-1] + place.text.lower() + (after[0] if after else "")
    return bool(term.false_friends.search(around))


def _prices(sheet: Sheet, term: Term) -> Iterator[Candidate]:
    """The sums that something costs, and not those struck out, saved or paid for delivery."""
    for price in sheet.view.prices.all:
        if not price.is_asked or term.false_friends.search(fold(price.label or "")):
            continue
        amount = format_amount(price.amount)
        yield Candidate(
            term=term,
            value=[amount] if term.repeated else amount,
            shown=price.text,
            element=price.element,
            line=price.line.index,
            signals=[Signal.RECOGNISED],
            currency=price.currency,
        )


def _in_links(sheet: Sheet, term: Term) -> Iterator[Candidate]:
    """`mailto:` and `tel:` links, whatever they show."""
    if term.type not in ("email", "phone") or not sheet.lines:
        return
    runs = sheet.layout.runs
    for link in sheet.document.all("a"):
        value = linked_value(sheet, term, link)
        if value is None:
            continue
        has_text = sheet.layout.has_text(link)
        run = runs[max(sheet.layout.run_starts[link.index] - (not has_text), 0)]
        shown = sheet.layout.text(link)
        is_written_out = sheet.reader.read(term, shown, expected=False)
        if not is_written_out and not term.false_friends.search(f"{shown.lower()} {value}"):
            yield Candidate(
                term=term,
                value=[value] if term.repeated else value,
                shown=shown or value,
                element=link,
                line=run.line.index,
                signals=[Signal.RECOGNISED],
            )


def _labels(sheet: Sheet, line: Line) -> list[Label]:
    return sheet.labels.get(line.index, [])


def _next_label(sheet: Sheet, line: Line, place: int) -> int:
    starts = (label.place.start for label in _labels(sheet, line) if label.place.start >= place)
    return next(starts, len(line.text))
