"""Choosing a page's title among its headings and its large or repeated lines."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import groupby, islice

from extraction.blocks.class_names import is_named
from extraction.blocks.measures import element_of, spaced_out
from extraction.blocks.regions import Region
from extraction.blocks.regions.finding import is_logo
from extraction.blocks.subject.buttons import Button
from extraction.blocks.subject.names import (
    MAX_TITLE_LENGTH,
    TITLE_BREAK,
    is_site_name,
    likeness,
    page_names,
    without_additions,
)
from extraction.blocks.subject.surroundings import Surroundings
from extraction.html.element import Element
from extraction.html.markup import read_markup
from extraction.visual.areas import Line
from extraction.visual.layout import Layout, join_runs
from extraction.vocabulary import fold, phrases

WEIGHTS = {
    "h1": 4.0,
    "h2": 1.5,
    "h3": 0.75,
    "named_by_page": 4.0,
    "named_by_markup": 3.0,
    "named_exactly": 1.5,
    "named_a_title": 1.5,
    "large": 2.0,
    "bold": 0.5,
    "price_follows": 1.5,
    "button_follows": 1.0,
    "link": -2.5,
    "site_name": -4.0,
    "furniture": -3.0,
    "hidden": -3.0,
    "late": -1.5,
}
MIN_SCORE = 1.0
# Text this many times the size of the page's counts as large in full.
LARGE = 1.8
SLIGHTLY_LARGE = 1.15
# What belongs to a title stands within this many shown lines of it.
NEAR_LINES = 25
MIN_TITLE_LENGTH = 3
MAX_HEADINGS = 30
MAX_HEADING_LINES = 4
LINES_OVER_PRICE = 8
# A shorter name begins many a line by chance.
MIN_OPENING = 6
# Markup of more products than this is a listing's; two are one product, stated in two ways.
MAX_PRODUCTS = 2


@dataclass(frozen=True, slots=True)
class Title:
    text: str
    element: Element
    line: Line


def find_title(around: Surroundings, buttons: list[Button]) -> Title | None:
    layout = around.layout
    names = page_names(layout.document)
    products = read_markup(layout.document).products
    only = products[0].value("name") if 0 < len(products) <= MAX_PRODUCTS else None
    sold = [fold(only.text)] if only else []
    asked = [price.line for price in around.prices.all if price.is_asked]
    pressed = [button.line for button in buttons]
    best, best_score = None, MIN_SCORE
    for line, heading in _candidates(around, names).items():
        signals = _look(layout, line, heading) | _place(around, line)
        signals["named_by_page"] = _likeness_to(line, names)
        signals["named_exactly"] = line.folded in names
        signals["named_by_markup"] = _likeness_to(line, sold)
        is_a_logo = heading is not None and heading.tag == "h1" and is_logo(layout, heading)
        signals["site_name"] = is_a_logo or is_site_name(layout.document, line.folded)
        signals["price_follows"] = _follows(around, line, asked)
        signals["button_follows"] = _follows(around, line, pressed)
        score = sum(WEIGHTS[name] * value for name, value in signals.items())
        if score > best_score and (title := _title(around, line, heading, names)):
            best, best_score = title, score
    return best


def unshown_title(layout: Layout) -> Title | None:
    """What `<title>` calls a page that leaves its heading for scripts to put in."""
    element = layout.document.first("title")
    name = TITLE_BREAK.split(layout.document.title)[0].strip()
    return Title(name, element, layout.lines[-1]) if element and name and layout.lines else None


def _likeness_to(line: Line, names: list[str]) -> float:
    text = spaced_out(line)
    return max((likeness(text[:MAX_TITLE_LENGTH], name) for name in names), default=0)


def _candidates(around: Surroundings, names: list[str]) -> dict[Line, Element | None]:
    layout = around.layout
    found: dict[Line, Element | None] = {}
    for tag in ("h1", "h2", "h3"):
        for heading in layout.document.all(tag)[:MAX_HEADINGS]:
            depth = layout.style(heading).hidden
            opening = layout.lines_in(heading)[:MAX_HEADING_LINES]
            lines = [line for line in opening if line.hidden <= depth]
            if lines:
                found.setdefault(max(lines, key=lambda line: _likeness_to(line, names)), heading)
    for line in _other_candidates(around, names):
        found.setdefault(line, None)
    return dict(sorted(found.items(), key=lambda pair: pair[0].index))


def _other_candidates(around: Surroundings, names: list[str]) -> list[Line]:
    """Lines that say what the page is called, the first large ones, and those over a price."""
    layout = around.layout
    lines = [
        line
        for line in layout.lines
        if not (line.hidden or line.runs[0].link)
        and MIN_TITLE_LENGTH <= len(line.text) <= MAX_TITLE_LENGTH
    ]
    large = layout.default.size * SLIGHTLY_LARGE
    told, openings = "\n".join(names), tuple(name for name in names if len(name) >= MIN_OPENING)
    named = [line for line in lines if line.folded in told or line.folded.startswith(openings)]
    named.sort(key=lambda line: -len(line.text))
    prominent = [line for line in lines if line.runs[0].style.size >= large]
    bold = islice((line for line in lines if line.runs[0].style.bold), 1)
    priced = islice((one.line.index for one in around.prices.all if one.is_asked), MAX_HEADINGS)
    places = (bisect_left(lines, index + 1, key=lambda line: line.index) for index in priced)
    above = {line for place in places for line in lines[max(place - LINES_OVER_PRICE, 0) : place]}
    return [*named[:MAX_HEADINGS], *prominent[:MAX_HEADINGS], *bold, *filter(_is_named, above)]


def _is_named(line: Line) -> bool:
    """Whether the line opens a box whose class name says that it holds a title."""
    opens = line.area.start == line.index
    return opens and is_named(line.runs[0].element, phrases("offers", "name_class"), 1)


def _look(layout: Layout, line: Line, heading: Element | None) -> dict[str, float]:
    run = max(line.runs, key=lambda run: len(run.text))
    growth = (run.style.size / layout.default.size - 1) / (LARGE - 1) if layout.default.size else 0
    signals = {"large": min(max(growth, 0), 1), "bold": float(run.style.bold)}
    signals["link"] = run.link is not None and not _is_own_address(layout, run.link)
    signals["hidden"] = line.hidden > 0
    signals["named_a_title"] = heading is None and _is_named(line)
    return signals | ({heading.tag: 1.0} if heading else {})


def _is_own_address(layout: Layout, link: Element) -> bool:
    href = link.attrs["href"]
    return href.startswith("#") or layout.document.resolve(href) == layout.document.url


def _place(around: Surroundings, line: Line) -> dict[str, float]:
    lines = around.layout.lines
    return {
        "furniture": around.regions.of(line.runs[0].element) is not Region.CONTENT,
        "late": around.distance(lines[0], line) / (around.distance(lines[0], lines[-1]) + 1),
    }


def _follows(around: Surroundings, line: Line, lines: list[Line]) -> float:
    """1 when one of the ordered lines comes right after, falling to 0 further down."""
    place = bisect_left(lines, line.index, key=lambda one: one.index)
    if place == len(lines):
        return 0.0
    return max(0.0, 1 - around.distance(line, lines[place]) / NEAR_LINES)


def _title(
    around: Surroundings, line: Line, heading: Element | None, names: list[str]
) -> Title | None:
    """The heading's words, less a price, and less what the page's names show to be additions."""
    layout = around.layout
    runs = line.runs
    if heading:
        depth = layout.style(heading).hidden
        runs = [run for run in layout.runs_in(heading) if run.style.hidden <= depth]
    sums = around.prices.among(runs)
    priced = {run for price in sums if price.text == join_runs(price.runs) for run in price.runs}
    stretches = (list(own) for is_sum, own in groupby(runs, priced.__contains__) if not is_sum)
    longest = max(stretches, key=lambda own: len(join_runs(own)), default=[])
    runs = without_additions(longest, names)
    text = join_runs(runs)
    if sums and not sums[-1].after:
        text = text.removesuffix(sums[-1].text)
    text = text.rstrip(" -–—|,:") if sums else text
    if not any(map(str.isalnum, text)) or len(text) > MAX_TITLE_LENGTH or text.endswith(":"):
        return None
    return Title(text, element_of(runs), line)
