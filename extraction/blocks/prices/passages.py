"""Text put together as the eye does, so that a sum split over elements reads as one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from extraction.blocks.measures import row_of
from extraction.values.characters import DIGIT
from extraction.values.currencies import all_signs, sign_from, sign_until
from extraction.values.money import GAP
from extraction.values.numbers import plain
from extraction.visual.areas import Line, Run
from extraction.visual.layout import Layout, join_runs
from extraction.vocabulary import phrases

WHOLE_PART = re.compile(r"(?<![\d.,])(\d+(?:[ .,']\d{3})*) ?([.,]?) ?([€$£]?)([.,]?)$")
CENTS = re.compile(r"([€$£]?)([.,]?) ?(\d\d)(?![\d%)]|[.,]\d| ?%)")
LEADING_GROUP = re.compile(r"\D{0,4}\d{1,3}")
NEXT_GROUP = re.compile(r"\d{3}(?!\d)")
FRAGMENT = re.compile(r"(\D{0,4}?) ?([\d.,' ]*)[-–]? ?(\D{0,4}?)\*?")
MAX_FRAGMENT_LENGTH = 14
# A sign, a whole part, a mark and the cents.
MAX_FRAGMENTS = 4
TAIL_LENGTH = 30
# A currency sign or code, with its space.
SIGN_LENGTH = 4
# No sign reaches across this to a number.
WIDE_GAP = GAP * 2


@dataclass(slots=True)
class Passage:
    """A line's text, or that of a few lines that make one sum; `starts` places each run in it."""

    text: str
    runs: Sequence[Run]
    starts: list[int]

    def locate(self, start: int, end: int) -> tuple[list[Run], str]:
        """The runs of `text[start:end]`, and that stretch as the page shows it."""
        first, last = bisect_right(self.starts, start) - 1, bisect_left(self.starts, end) - 1
        runs = list(self.runs[first : last + 1])
        shown = join_runs(runs)
        beyond = max(0, self.starts[last] + len(runs[-1].text) - end)
        return runs, shown[start - self.starts[first] : len(shown) - beyond]

    def after_link(self, since: int, place: int) -> int:
        """Where the words before `place` begin, if a link to something else is not among them."""
        own = bisect_right(self.starts, place) - 1
        for index in range(own - 1, bisect_right(self.starts, since) - 2, -1):
            run = self.runs[index]
            is_cue = phrases("prices", "delivery").is_all_of(run.text.lower())
            if run.link and run.link is not self.runs[own].link and not is_cue:
                return max(since, self.starts[index + 1])
        return since


def find_passages(layout: Layout) -> Iterator[Passage]:
    """The passages that hold a digit."""
    done = 0
    for line in layout.lines:
        if line.index >= done and DIGIT.search(line.text):
            lines = _stacked_parts(layout, line) or [line]
            done = lines[-1].index + 1
            yield _join(line.runs if len(lines) == 1 else [r for one in lines for r in one.runs])


def _stacked_parts(layout: Layout, line: Line) -> list[Line] | None:
    """Sign, whole part and cents are often blocks side by side, alone in a box of their own."""
    if not _fragment(line):
        return None
    area = row_of(line)
    if area.end - area.start > MAX_FRAGMENTS:
        return None
    lines = [one for one in layout.lines[area.start : area.end] if one.hidden == line.hidden]
    parts = [part for one in lines if (part := _fragment(one))]
    signs = sum(bool(part[1] or part[3]) for part in parts)
    figures = [part[2] for part in parts if DIGIT.search(part[2])]
    is_one_sum = len(figures) == 1 or (len(figures) == 2 and len(figures[1].strip("., ")) == 2)
    in_cells = area.element.tag in ("tr", "tbody", "ul", "ol", "select") and len(figures) > 1
    are_all_fragments = len(parts) == len(lines)
    return lines if are_all_fragments and signs <= 1 and is_one_sum and not in_cells else None


def _fragment(line: Line) -> re.Match[str] | None:
    found = FRAGMENT.fullmatch(plain(line.text)) if len(line.text) <= MAX_FRAGMENT_LENGTH else None
    if found and all(not sign or sign in all_signs() for sign in (found[1], found[3])):
        return found
    return None


def _join(runs: Sequence[Run]) -> Passage:
    """The runs as one passage, with cents that are set apart put after a decimal mark."""
    # Only the tail can still change, when cents turn out to follow it.
    settled, tail, starts, length = [], plain(runs[0].text), [0], 0
    for previous, run in pairwise(runs):
        settled.append(tail[:-TAIL_LENGTH])
        tail, length = tail[-TAIL_LENGTH:], length + len(settled[-1])
        text = plain(run.text)
        with_cents = _with_cents(tail, text, previous, run)
        tail = with_cents or tail + _seam(tail, text, previous, run) + text
        starts.append(max(starts[-1], length + len(tail) - len(text)))
    return Passage("".join([*settled, tail]), runs, starts)


def _with_cents(before: str, text: str, previous: Run, run: Run) -> str | None:
    """The two texts as one, when the second begins with the cents of the first."""
    cents = CENTS.match(text)
    whole = WHOLE_PART.search(before) if cents else None
    if not cents or not whole or not _are_cents(whole, cents, previous, run):
        return None
    mark = "," if "." in whole[1] else "."
    return before[: whole.end(1)] + mark + cents[3] + (whole[3] or cents[1]) + text[cents.end() :]


def _are_cents(whole: re.Match[str], cents: re.Match[str], previous: Run, run: Run) -> bool:
    """Two digits after a whole number are its cents when marked, raised, smaller or attached."""
    if run.link is not previous.link or run.style.struck != previous.style.struck:
        return False
    if run.style.raised or whole[4] or cents[2]:
        return True
    is_alone = (
        previous.text.strip("., ") in ("", whole[1])
        or len(previous.text) <= len(whole[0]) + SIGN_LENGTH
    )
    sign = cents[1] or whole[3]
    is_priced_itself = sign and whole.string[: whole.start()].rstrip(f" {GAP}").endswith(sign)
    is_set_off = run.style.size < previous.style.size or run.line is not previous.line
    is_rest = cents.end() == len(cents.string) or cents.string[cents.end() :].strip() in all_signs()
    return is_alone and is_rest and not is_priced_itself and (is_set_off or not run.space_before)


def _opens_with_sum(text: str) -> bool:
    sign = sign_from(text, 0)
    return sign is not None and DIGIT.match(text[len(sign.text) :].lstrip()) is not None


def _ends_in_sum(text: str) -> bool:
    sign = sign_until(text, len(text))
    return sign is not None and text.removesuffix(sign.text).rstrip()[-1:].isdigit()


def _seam(before: str, text: str, previous: Run, run: Run) -> str:
    """What goes between two runs' texts, so that digits and signs join as the eye joins them."""
    is_spaced = run.space_before or run.line is not previous.line
    if before[-1].isdigit() and text[0].isdigit():
        if previous.style == run.style and LEADING_GROUP.fullmatch(previous.text):
            if len(text) == 1 and not is_spaced:
                return ""
            if NEXT_GROUP.match(text):
                return " "
        return GAP
    if before[-1].isdigit() and _opens_with_sum(text):
        return WIDE_GAP
    if before[-1].isdigit() and run.style.raised and text in ("-", "–", "—"):
        return ","
    if text[0].isdigit() and not is_spaced and _ends_in_sum(previous.text):
        return WIDE_GAP
    is_new_word = before[-1].isalpha() and text[0].isalpha() and text[0].isascii()
    return " " if is_spaced or is_new_word else ""
