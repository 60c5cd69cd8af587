"""Candidates for what a page or an entry is called: the one place that looks for titles."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from math import log2

from extraction.blocks.class_names import is_named
from extraction.blocks.listings.pieces import find_pieces, names_nothing
from extraction.blocks.listings.selling import counts_products
from extraction.blocks.measures import is_marked
from extraction.blocks.regions import Region
from extraction.blocks.regions.finding import is_logo
from extraction.html.element import HEADINGS, Element
from extraction.html.markup import read_markup
from extraction.html.urls import same_page
from extraction.schemas import Term
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.context import WORDED_LABELS, Context
from extraction.sdom.names import is_furniture, likeness, names_section, words_of
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.structure.excerpt import Excerpt, excerpts_of
from extraction.structure.pairs import is_control
from extraction.visual.areas import Line, Run
from extraction.vocabulary import fold, phrases

MAX_TITLE_LENGTH, MIN_TITLE_LENGTH = 250, 2
# Of each sort of line, only so many are weighed.
MAX_OF_A_SORT = 20
MAX_HEADING_RUNS = 12
LINES_OVER_PRICE = 8
# Text this many times the size of the page's counts as large in full.
LARGE, SLIGHTLY_LARGE = 1.8, 1.15
# What belongs to a title stands within this many shown lines of it.
NEAR_LINES = 25
PHRASE_LENGTH, SENTENCE_LENGTH = 20, 160
# It takes so many words in common with the address to be sure of a name.
TELLING_WORDS = 3
ELLIPSES = ("...", "…", "..")
EDGE_MARKS = " -–—|,:•·¶#§\uf0c1"
CAPTIONS = ("alt", "title", "aria-label", "data-name", "data-title", "data-product-name")
LEADS_TO_LINK = re.compile(r"(?:^|\s)(?:[-–—(]|by) ?$")
NAME_BREAK = re.compile(r"\s[-–—]\s|[|•·]")


def find_titles(scope: Scope) -> list[Candidate]:
    term = scope.schema.title
    if term is None:
        return []
    return list(_PageTitles(scope, term).find() if scope.kind == PAGE else _of_entry(scope, term))


def _candidate(scope: Scope, term: Term, excerpts: Sequence[Excerpt]) -> Candidate | None:
    excerpts = [one for one in excerpts if one.has_words]
    if not excerpts:
        return None
    first, last = excerpts[0], excerpts[-1]
    kept = last.text.rstrip(EDGE_MARKS + "(")
    if last.end < len(last.line.text):
        kept = LEADS_TO_LINK.sub("", kept)
    excerpts[-1] = last._replace(end=last.start + len(kept))
    excerpts[0] = excerpts[0]._replace(start=first.end - len(first.text.lstrip(" -–—|,:•·")))
    text = value = " ".join([one.text for one in excerpts])
    if not 0 < len(text) <= MAX_TITLE_LENGTH:
        return None
    if term.pattern or term.type != "text":
        if (read := scope.page.reader.read(term, text, expected=False)) is None:
            return None
        value = read.value
        excerpts = excerpts if excerpts[1:] else [excerpts[0].part(read.start, read.end)]
    element = excerpts[0].element.common_ancestor(excerpts[-1].element)
    return Candidate(term.name, value, text, element, {}, first.line.index, source=excerpts)


def _stretches(scope: Scope, runs: list[Run]) -> Iterator[tuple[list[Excerpt], Features]]:
    """A heading whole, and less what may be added at either end: a badge, a code or a price."""
    whole = excerpts_of(runs)
    sums = [one for one in scope.page.view.prices.among(runs) if one.is_asked]
    if sums and scope.kind != PAGE and any(one.is_asked and one not in sums for one in scope.sums):
        # Beside the entry's price, a sum among its words is part of its name.
        sums = []
    if len(runs) == 1 or len(runs) > MAX_HEADING_RUNS:
        closes_in_sum = bool(sums) and whole[-1].text.endswith(sums[-1].text)
        yield whole, {"holds_a_sum": closes_in_sum}
        if closes_in_sum:
            yield [*whole[:-1], whole[-1].part(0, len(whole[-1].text) - len(sums[-1].text))], {}
        elif scope.kind == PAGE and (length := _length_of_name(scope, whole[-1].text)):
            yield [*whole[:-1], whole[-1].part(0, length)], {}
        return
    parts = [list(own) for _, own in groupby(runs, lambda run: (run.element, run.line))]
    priced = {run for price in sums for run in price.runs}
    own = parts[: _own_parts(scope, parts)]
    main = max(own, key=lambda part: (priced.isdisjoint(part), sum(len(r.text) for r in part)))
    added = [
        place >= len(own) or (part is not main and _is_addition(part[0], main[0], priced))
        for place, part in enumerate(parts)
    ]
    spans = {(0, len(parts)), (1, len(parts)), (0, len(parts) - 1), (1, len(parts) - 1), (0, 1)}
    spans |= {(parts.index(main), parts.index(main) + 1), (0, len(own))}
    for start, end in sorted(spans):
        kept = [run for part in parts[start:end] for run in part]
        dropped = [*range(start), *range(end, len(parts))]
        if kept:
            yield (
                excerpts_of(kept),
                {
                    "keeps_an_addition": (end - start > 1)
                    * ((added[start] or added[end - 1]) + (end > len(own))),
                    "drops_plain_words": any(not added[place] for place in dropped),
                    "drops_its_main_part": main not in parts[start:end],
                    "holds_a_sum": not priced.isdisjoint(kept),
                },
            )


def _length_of_name(scope: Scope, text: str) -> int | None:
    """Where the page's name ends in "Welder Overview" or "Kettles (12 items)"."""
    name = next((part for part in scope.page.names.parts[:1] if text.startswith(part)), "")
    rest = text[len(name) :].strip(" ()")
    words = fold(rest.lstrip("0123456789 "))
    is_count = rest[:1].isdigit() and phrases("listings", "totals").is_all_of(words)
    return len(name) if name and (is_count or is_furniture(rest)) else None


def _own_parts(scope: Scope, parts: list[list[Run]]) -> int:
    """How many come before a dash, bracket or "by" that leads to a link or ends the page's name."""
    for place, (before, part) in enumerate(pairwise(parts), 1):
        is_named_so = scope.kind == PAGE and key_of(parts[0][0].text) in scope.page.names.keys
        is_added = (part[0].link and not before[0].link) or (is_named_so and place <= 2)
        if is_added and (lead := LEADS_TO_LINK.search(before[-1].text)):
            return max(place - (lead.start() == 0), 1)
        if is_added and part[0].text.startswith(("- ", "– ", "— ")):
            return place
    return len(parts)


def _is_addition(run: Run, main: Run, priced: set[Run]) -> bool:
    """It looks or works otherwise than the name, or is called a badge."""
    if run.style.raised or not any(map(str.isalnum, run.text)):
        return not any(map(str.isalnum, run.text)) and run.text not in ("?", "!", ".", "®", "™")
    is_lesser = run.style.size < main.style.size or (main.style.bold and not run.style.bold)
    is_called_so = run.element is not main.element and is_named(
        run.element, phrases("listings", "other_class")
    )
    is_generated = run.element is not main.element and not run.element.own_text.strip()
    is_apart = is_generated or is_control(run) or run.link is not main.link or run in priced
    return (
        is_lesser or is_apart or is_called_so or names_nothing(run.text) or counts_products([run])
    )


def _look(page: Context, excerpts: Sequence[Excerpt], text: str) -> Features:
    """What a title has wherever it stands."""
    run = max(excerpts[0].runs, key=lambda one: len(one.text))
    default = page.layout.default.size
    growth = (run.style.size / default - 1) / (LARGE - 1) if default else 0
    ends_as_one = text.endswith((".", "。", "!")) and not text.endswith(ELLIPSES)
    digits = sum(map(str.isdigit, text)) if len(text) < 2 * PHRASE_LENGTH else 0
    return {
        "large": min(max(growth, 0), 1),
        "bold": run.style.bold,
        "phrase": min(len(text) / PHRASE_LENGTH, 1),
        "sentence": len(text) > SENTENCE_LENGTH or (ends_as_one and len(text) > 2 * PHRASE_LENGTH),
        "figures": digits > 0 and digits >= sum(map(str.isalpha, text)),
        "ends_in_colon": excerpts[-1].line.text[excerpts[-1].end :].lstrip()[:1] in (":", "："),
        "names_a_part": is_furniture(text) or names_nothing(text),
    }


def _share_in_address(text: str, address: str) -> float:
    """Addresses are made from names; one word in common, such as the brand, says less."""
    words = words_of(key_words(text))
    return len(words & words_of(address)) / max(len(words), TELLING_WORDS)


def key_words(text: str) -> str:
    return text if text.isascii() else " ".join(map(key_of, text.split()))


class _PageTitles:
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
        scope, layout = self._scope, self._page.layout
        for line, heading in self._places().items():
            runs = line.runs
            if heading:
                depth = layout.style(heading).hidden
                runs = [run for run in layout.runs_in(heading) if run.style.hidden <= depth] or runs
            runs = [run for run in runs if run.offset >= 0]
            place = self._place(line, heading)
            for excerpts, cut in _stretches(scope, runs) if runs else ():
                if found := _candidate(scope, self._term, excerpts):
                    look = _look(self._page, found.source, found.text)
                    found.features = {**cut, **look, **place, **self._witnessed(found)}
                    yield found
        yield from self._unshown()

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
            "in_address": _share_in_address(text, names.leaf),
            "captions_a_picture": key in self._captions,
            "site_name": names.is_site(text),
            "closes_page_title": key == names.closing and not is_first,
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


def _of_entry(scope: Scope, term: Term) -> Iterator[Candidate]:
    entry, page = scope.entry, scope.page
    runs = entry.runs if entry else [run for line in scope.lines for run in line.runs]
    captions = _captions(scope)
    address = (entry.link or "").partition("//")[2].partition("/")[2] if entry else ""
    place = 0
    for piece in find_pieces(runs, page.view.prices)[:MAX_OF_A_SORT]:
        if names_nothing(piece.text) or not any(map(str.isalnum, piece.text)):
            continue
        first = piece.runs[0]
        href = first.link.attrs["href"] if first.link else None
        shared: Features = {
            "heading": piece.heading is not None,
            "link": href is not None and not href.startswith(("#", "javascript", "mailto", "tel")),
            "own_link": bool(entry and entry.anchor and href == entry.anchor.attrs.get("href")),
            "marked": is_marked(page.layout, first.style),
            "lateness": place / (place + 2),
        }
        for excerpts, cut in _entry_stretches(scope, piece.runs, piece.text):
            if found := _candidate(scope, term, excerpts):
                found.features = {**cut, **shared, **_look(page, found.source, found.text)}
                found.features |= _in_entry(scope, found, captions, address)
                yield from _with_whole_name(found, captions)
        place += 1
    if entry and entry.image_element and (alt := entry.image_element.attrs.get("alt", "").strip()):
        yield Candidate(term.name, " ".join(alt.split()), alt, entry.image_element, {"unshown": 1})


def _entry_stretches(
    scope: Scope, runs: list[Run], text: str
) -> Iterator[tuple[list[Excerpt], Features]]:
    """A piece, and its opening words where a price, a label or another fact follows in its text."""
    shown = [run for run in runs if run.offset >= 0]
    if not shown:
        return
    first = Excerpt.of(shown[0])
    if len(shown) == 1 and text != first.text and (start := first.text.find(text)) >= 0:
        first = first.part(start, start + len(text))
        stretches: list[tuple[list[Excerpt], Features]] = [([first], {})]
    else:
        stretches = list(_stretches(scope, shown))
    labels = scope.tree.labels_in(first.line)
    for excerpts, features in stretches:
        features["holds_a_label"] = any(
            one.start < excerpts[0].end and excerpts[0].start < one.end for one in labels
        )
        yield excerpts, features
    if labels and first.start < labels[0].start < first.end:
        yield [first._replace(end=labels[0].start).stripped(" ,;，；")], {}
    elif scope.schema.base != "product" and (mark := NAME_BREAK.search(first.text)):
        yield [first.part(0, mark.start())], {"opens_a_row_of_facts": not shown[0].link}


def _captions(scope: Scope) -> list[tuple[str, Element]]:
    """What the entry's pictures and links say that they show."""
    found = []
    for element in scope.elements if scope.entry else ():
        for name in CAPTIONS if element.attrs else ():
            if caption := element.attrs.get(name):
                found.append((" ".join(caption.split()), element))
    return found[:MAX_OF_A_SORT]


def _in_entry(
    scope: Scope, found: Candidate, captions: list[tuple[str, Element]], address: str
) -> Features:
    key = key_of(found.text)
    caption = 0.0
    for other in (key_of(text) for text, _ in captions):
        if key in other or other in key:
            caption = max(caption, min(len(key), len(other)) / max(len(key), len(other), 1))
    levels = found.place.tag in ("a", "span", "b", "strong")
    node = scope.tree.node_at(found.source[0])
    above = scope.tree.parent.get(node) if node else None
    return {
        "like_caption": caption,
        "is_caption": caption == 1,
        "in_address": _share_in_address(found.text, address) if address else 0,
        "class_named": is_named(found.place, phrases("listings", "name_class"), levels),
        "class_named_otherwise": is_named(found.place, phrases("listings", "other_class"), levels),
        "under_a_label": above is not None and above.kind in WORDED_LABELS,
    }


def _with_whole_name(shown: Candidate, captions: list[tuple[str, Element]]) -> Iterator[Candidate]:
    """A name that is cut short stands whole in its link's title or its picture's caption."""
    yield shown
    if shown.text.endswith(ELLIPSES):
        beginning = key_of(shown.text)
        for caption, element in captions:
            is_longer = len(key_of(caption)) > len(beginning) and not caption.endswith(ELLIPSES)
            if is_longer and key_of(caption).startswith(beginning):
                whole = Candidate(shown.term, caption, caption, element, dict(shown.features))
                whole.line, whole.source = shown.line, shown.source
                shown.features["cut_short"] = 1
                yield whole
                return
