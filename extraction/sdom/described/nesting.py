"""Terms that hold other terms: an employer with its name and town, or a list of editions."""

from collections.abc import Iterator, Sequence
from typing import Any

from extraction.schemas import CLOSE, Term
from extraction.sdom.described.candidates import MIN_SCORE, Candidate, Signal, group_by_line
from extraction.sdom.described.page.labels import Label
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import choose


def with_groups(
    sheet: Sheet, term: Term, found: list[Candidate], inner: list[Candidate]
) -> list[Candidate]:
    """The candidates, with one of the nesting term for each section that its label heads.

    `inner` are the candidates of the terms inside it.
    """
    by_line = group_by_line(inner)
    taken: set[int | None] = set()
    groups = []
    for label, section in _sections(sheet, sheet.nested(term), term):
        within = [one for index in section for one in by_line.get(index, ())]
        if group := _group(term, within, label):
            groups.append(group)
            taken.update(one.line for one in within if label)
    # "Name" under "Employer" is the employer's, not the record's.
    return [one for one in found if one.line not in taken] + groups


def _sections(sheet: Sheet, inner: Sheet, term: Term) -> Iterator[tuple[Label | None, range]]:
    """The lines under each of the term's labels, or all lines where it has none."""
    labels = [
        label
        for labels in sheet.labels.values()
        for label in labels
        if label.match and label.match.meaning is term and label.match.closeness >= CLOSE
    ]
    if not labels:
        yield None, range(len(sheet.lines))
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        limit = following.place.line.index if following else len(sheet.lines)
        yield label, range(label.place.line.index, _section_end(inner, label, limit))


def _section_end(inner: Sheet, label: Label, limit: int) -> int:
    """A label rules until the next text that stands out as much, and is none of its own terms."""
    style = label.place.runs[0].style
    start = label.place.line.index + 1
    for line in inner.lines[start:limit]:
        if not line.runs or any(one.match for one in inner.labels.get(line.index, [])):
            continue
        look = line.runs[0].style
        is_rival = inner.is_marked(line) or inner.begins_with_label(line)
        if is_rival and (look.size, look.bold) >= (style.size, style.bold):
            return line.index
    return limit


def _group(term: Term, inner: Sequence[Candidate], label: Label | None) -> Candidate | None:
    parts = [choose(part).winners for part in (_items(inner) if term.repeated else [inner])]
    items: list[dict[str, Any]] = [
        {name: part[name].value for name in term.terms if name in part} for part in parts if part
    ]
    if not items:
        return None
    first = min(next(filter(None, parts)).values(), key=lambda one: one.line or 0)
    return Candidate(
        term=term,
        value=items if term.repeated else items[0],
        shown=first.shown,
        element=first.element,
        line=first.line,
        signals=[Signal.HEADED if label else first.source, *first.signals[1:]],
        label=label.text if label else None,
    )


def _items(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    """A new item begins where one of its terms comes again on another line."""
    items: list[list[Candidate]] = []
    lines: dict[str, int | None] = {}
    labelled = {one.term.name for one in candidates if one.label}
    for one in candidates:
        if one.score() < MIN_SCORE or (one.term.name in labelled and not one.label):
            continue
        if not items or lines.get(one.term.name, one.line) != one.line:
            items.append([])
            lines = {}
        items[-1].append(one)
        lines[one.term.name] = one.line
    return items
