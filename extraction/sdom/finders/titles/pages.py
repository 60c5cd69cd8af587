"""Candidates for what a page is called."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import log2

from extraction.blocks.class_names import is_named
from extraction.blocks.regions import Region
from extraction.blocks.regions.finding import is_logo
from extraction.html.element import HEADINGS, Element
from extraction.html.markup import read_markup
from extraction.html.urls import same_page
from extraction.schemas import Term
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.finders.titles.texts import (
    MAX_OF_A_SORT,
    MAX_TITLE_LENGTH,
    MIN_TITLE_LENGTH,
    SLIGHTLY_LARGE,
    look_of,
    share_in_address,
    stretches_of,
    title_candidate,
)
from extraction.sdom.names import is_furniture, likeness, names_section
from extraction.sdom.scope import Scope
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

LINES_OVER_PRICE = 8
# What belongs to a title stands within this many shown lines of it.
NEAR_LINES = 25


class PageTitles:
    def __init__(self, scope: Scope, term: Term) -> None:
        self._scope, self._term, self._page = scope, term, scope.page
        page = scope.page
        self._names = page.names
        self._priced = [price.line.index for price in page.view.prices.all if price.is_asked]
        self._pressed = [button.line.index for button in page.buttons]
        self._copies = Counter(line.folded for line in page.lines)
        pictures = page.document.all("img")
        self._captions = {key_of(alt) for one in pictures if (alt := one.attrs.get("alt"))}
        self._h1s = [one for one in page.document.all("h1") if page.layout.has_text(one)]

    def find(self) -> Iterator[Candidate]:
        shown = list(self._shown())
        named = [one.line or 0 for one in shown if _is_named_over_a_price(one)]
        for one in shown:
            is_above = any(0 < line - (one.line or 0) <= LINES_OVER_PRICE for line in named)
            one.features["banner"] = is_above and not one.features["like_page_title"]
        yield from shown
        yield from self._unshown()

    def _shown(self) -> Iterator[Candidate]:
        scope, layout = self._scope, self._page.layout
        for line, heading in self._places().items():
            runs = line.runs
            if heading:
                depth = layout.style(heading).hidden
                runs = [run for run in layout.runs_in(heading) if run.style.hidden <= depth] or runs
            runs = [run for run in runs if run.offset >= 0]
            place = self._place(line, heading)
            for excerpts, cut in stretches_of(scope, runs) if runs else ():
                if found := title_candidate(scope, self._term, excerpts):
                    look = look_of(self._page, found.source, found.text)
                    found.features = {**cut, **look, **place, **self._witnessed(found)}
                    yield found

    def _places(self) -> dict[Line, Element | None]:
        """Headings, lines that say what the page is called, large ones, and those over a price."""
        page, layout = self._page, self._page.layout
        found: dict[Line, Element | None] = {}
        for tag in HEADINGS[:4]:
            for heading in page.document.all(tag)[:MAX_OF_A_SORT]:
                depth = layout.style(heading).hidden
                lines = (line for line in layout.lines_in(heading) if line.hidden <= depth)
                if (line := next(lines, None)) and (tag == "h1" or not self._is_in_menu(line)):
                    found.setdefault(line, heading)
        plain = [
            line
            for line in page.lines
            if MIN_TITLE_LENGTH <= len(line.text) <= MAX_TITLE_LENGTH
            and not (line.hidden or line.runs[0].link or line.area.element.tag in HEADINGS[:4])
        ]
        for line in self._likely(plain):
            if not self._is_in_menu(line) and line.runs[0].element.tag != "option":
                found.setdefault(line, None)
        return dict(sorted(found.items(), key=lambda pair: pair[0].index))

    def _is_in_menu(self, line: Line) -> bool:
        return self._page.view.regions.of(line.runs[0].element) is Region.MENU

    def _likely(self, lines: list[Line]) -> list[Line]:
        names = [fold(name) for name in (*self._names.all, *self._names.stated)]
        told, openings = "\n".join(names), tuple(name for name in names if " " in name)
        named = [
            line
            for line in lines
            if line.folded in told
            or line.folded.startswith(openings)
            or (line.runs[1:] and " " in line.runs[0].text and line.runs[0].text.lower() in told)
        ]
        named.sort(key=lambda line: -len(line.text))
        large = self._page.layout.default.size * SLIGHTLY_LARGE
        prominent = (line for line in lines if line.runs[0].style.size >= large)
        bold = (line for line in lines if line.runs[0].style.bold)
        likely = [*named[:MAX_OF_A_SORT], *islice(prominent, MAX_OF_A_SORT)]
        indexes = [line.index for line in lines]
        for index in self._priced[:MAX_OF_A_SORT]:
            place = bisect_left(indexes, index + 1)
            likely += filter(self._is_named, lines[max(place - LINES_OVER_PRICE, 0) : place])
        if self._scope.schema.base == "product":
            return [*likely, *islice(bold, 1)]
        # With no price to lead to it, the title of another thing is told by its facts or its shape.
        for index in self._scope.fact_lines[:MAX_OF_A_SORT]:
            place = bisect_left(indexes, index + 1)
            above = lines[max(place - LINES_OVER_PRICE, 0) : place]
            likely += [one for one in above if self._term.type != "text" or self._is_named(one)]
        return [*likely, *islice(bold, 2 * MAX_OF_A_SORT)]

    def _is_named(self, line: Line) -> bool:
        """Whether the line opens a box whose class name says that it holds a title."""
        element = line.runs[0].element
        if line.area.start != line.index:
            return False
        if self._scope.schema.base != "product":
            return is_named(element, self._term.class_names, 1)
        return is_named(element, phrases("offers", "name_class"), 1)

    def _place(self, line: Line, heading: Element | None) -> Features:
        page, run = self._page, max(line.runs, key=lambda one: len(one.text))
        href = run.link.attrs["href"] if run.link else "#"
        features: Features = {
            "only_h1": heading is not None and self._h1s == [heading],
            "one_of_many_h1": heading in self._h1s and len(self._h1s) > 2,
            "class_named": self._is_named(line),
            "links_away": "#" not in href
            and not same_page(page.document.resolve(href), page.document.url),
            "logo": heading is not None and heading.tag == "h1" and is_logo(page.layout, heading),
            "furniture": not page.view.regions.is_content(run.element),
            "unseen": line.hidden > 0,
            "late": page.lateness(line.index),
            "price_follows": self._follows(line, self._priced),
            "button_follows": self._follows(line, self._pressed),
            "said_again": min(log2(self._copies[line.folded]), 1),
        }
        if heading:
            features[heading.tag] = 1
        return features

    def _follows(self, line: Line, indexes: list[int]) -> float:
        """1 when one of the lines comes right after, falling to 0 further down."""
        place = bisect_left(indexes, line.index)
        if place == len(indexes):
            return 0.0
        return max(0.0, 1 - self._page.distance(line.index, indexes[place]) / NEAR_LINES)

    def _witnessed(self, found: Candidate) -> Features:
        names, text, key = self._names, found.words, found.key
        is_first = bool(names.parts) and key == key_of(names.parts[0])
        return {
            "like_page_title": max((likeness(text, name) for name in names.all), default=0),
            "is_page_title": key in names.keys or key_of(found.text) in names.keys,
            "opens_page_title": names.opens_with(text),
            "in_page_title": names.echoes(text),
            "like_stated_name": max((likeness(text, name) for name in names.stated), default=0),
            "is_stated_name": key in map(key_of, names.stated),
            "in_address": share_in_address(text, names.leaf),
            "captions_a_picture": key in self._captions,
            "site_name": names.is_site(text),
            "closes_page_title": key == names.closing and not is_first,
            "a_trail": " > " in text,
            "names_a_section": key in names.sections or names_section(found.text),
        }

    def _unshown(self) -> Iterator[Candidate]:
        """What `<title>` and the markup call a page whose heading is left to scripts."""
        page, term = self._page, self._term
        element = page.document.first("title")
        named = [(part, element, place) for place, part in enumerate(self._names.parts[:3])]
        products = read_markup(page.document).products
        if self._names.stated and self._scope.schema.base == "product":
            stated = next(filter(None, (item.value("name") for item in products)))
            named.append((stated.text, stated.element, 0))
        for text, holder, place in named:
            read = page.reader.read(term, text, expected=False)
            if holder and read and not is_furniture(text):
                features = {"unshown": 1.0, "later_in_page_title": place}
                features["stated"] = holder is not element
                is_topic = self._scope.schema.subject_words.search(fold(text)) is not None
                features["names_a_section"] = names_section(text) or (
                    is_topic and not self._names.parts[1:]
                )
                yield Candidate(term.name, read.value, text, holder, features, method="markup")


def _is_named_over_a_price(found: Candidate) -> bool:
    """A heading that `<title>` opens with, and that the offer follows."""
    has = found.features.get
    is_heading = any(map(has, HEADINGS)) and not (has("links_away") or has("furniture"))
    return bool(is_heading and has("opens_page_title") and has("price_follows"))
