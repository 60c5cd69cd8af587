"""How far a postal address runs, and what its lines are."""

import re

from extraction.sdom.described.page.excerpt import BAR, Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.wording import is_furniture
from extraction.values.addresses import find_street, names_town

MAX_LINES = 4
MAX_LINE_LENGTH = 60
# "(between 1st and 2nd Avenues)" tells the way, and is no part of the address.
DIRECTIONS = re.compile(r" ?\(\D.*\)$")


def address_lines(sheet: Sheet, excerpt: Excerpt) -> list[Excerpt]:
    """The lines of the address with which the excerpt begins."""
    first, *others = _until_town(sheet, excerpt.until_other_link())
    lines = (*_street_apart(first), *others)
    return [one.part(0, len(DIRECTIONS.sub("", one.text))) for one in lines]


def _until_town(sheet: Sheet, excerpt: Excerpt) -> list[Excerpt]:
    """An address runs on to the line that names its town."""
    lines = [next(excerpt.split(BAR), excerpt)]
    if names_town(lines[0].text):
        return lines
    same_block = 1
    for line in sheet.lines_after(excerpt.line, MAX_LINES - 1):
        text = next(Excerpt.whole(line).split(BAR), None)
        if not text or len(text.text) > MAX_LINE_LENGTH or sheet.begins_with_label(line):
            break
        if sheet.reader.read_type("phone", line.text, False) and not names_town(line.text):
            break
        lines.append(text.until_other_link())
        if names_town(line.text):
            return lines
        same_block += line.area is excerpt.line.area and not is_furniture(line.text)
    return lines[:same_block]


def _street_apart(excerpt: Excerpt) -> list[Excerpt]:
    """A street in an element of its own is a line of the address, wherever the page breaks it."""
    worded = [run for run in excerpt.runs if Excerpt.of(run).has_words]
    if len(worded) > 1 and find_street(worded[0].text):
        cut = worded[1].offset
        return [excerpt._replace(end=cut), excerpt._replace(start=cut)]
    return [excerpt]
