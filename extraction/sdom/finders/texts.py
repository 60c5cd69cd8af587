"""A product's description, brand and category, where no label gives them."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from itertools import chain
from math import log2

from extraction.html.element import HEADINGS, Element
from extraction.schemas import LOOSE
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.finders.stated import is_open_graph
from extraction.sdom.names import SAME_NAME, is_furniture, likeness, names_all_goods
from extraction.sdom.reading import ENTRY
from extraction.sdom.scope import Scope
from extraction.structure.pairs import is_control
from extraction.values import locales
from extraction.values.characters import has_digit, has_letter
from extraction.values.stock import SENTENCE_END, read_stock
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

# A sentence is at least this long, or half so in Chinese, Japanese and Korean.
MIN_SENTENCE_LENGTH = 24
# A line this long is prose, however it ends. A text of the second length is a whole description.
PROSE_LENGTH, FULL_LENGTH = 72, 600
SENTENCE_ENDS = (".", "!", "。", "！")
DENSE_END = re.compile(r"。|[\uac00-\ud7a3]")
MIN_CLAUSE_WORDS = 3
MAX_DESCRIPTION_LINES, MAX_DESCRIPTIONS = 80, 4
# So many characters tell whether two descriptions begin alike.
OPENING_LENGTH = 30
TAG = re.compile(r"<[a-zA-Z/][^<>]*>")
MAX_BRAND_LENGTH, MAX_BRAND_WORDS = 40, 4
LINES_ROUND_TITLE = 3
CRUMB_MARKS = " /\\>»›→|·•-–—"
BRAND_LEAD = re.compile(r"(?i:by|von|par|da|de|visit the) (?=[A-Z\d])")
LINK_WORD = re.compile(r"[a-z]+")


def find_descriptions(scope: Scope) -> list[Candidate]:
    """Each box of prose, and what the markup says. The boxes under a label are found by query."""
    found = {one.line: _extended(scope, one) for one in scope.candidates.pop("description", ())}
    for element in scope.page.named("offers", "description_class")[: 3 * MAX_DESCRIPTIONS]:
        lines = scope.page.layout.lines_in(element)
        if scope.title_element not in element and (one := _of_lines(scope, lines)):
            found.setdefault(one.line, one).features["class_named"] = 1
    taken: set[Line] = set()
    for line in scope.own_lines:
        if line.index > (scope.title_line or 0) and line not in taken and _is_prose(scope, line):
            lines = _box_from(scope, line, is_announced=False)
            if one := _of_lines(scope, lines):
                found.setdefault(one.line, one).features[
                    "first_prose" if not taken else "prose"
                ] = 1
            taken.update(lines)
            if len(found) > 2 * MAX_DESCRIPTIONS:
                break
    shown, stated = list(found.values()), list(_stated_descriptions(scope))
    for one in (*shown, *stated):
        others = stated if one.method != "markup" else shown
        one.features |= _of_a_description(scope, one, others)
    return shown + stated


def find_entry_description(scope: Scope) -> Iterator[Candidate]:
    """An entry with no page of its own has only its own prose."""
    if scope.kind == ENTRY and scope.entry and scope.entry.anchor is None:
        prose = [
            one for one in scope.lines if one.index != scope.title_line and _is_prose(scope, one)
        ]
        if prose and (found := _of_lines(scope, prose)):
            found.features |= {"first_prose": 1} | _of_a_description(scope, found, [])
            yield found


def _extended(scope: Scope, labelled: Candidate) -> Candidate:
    """A label announces the whole box that its value opens."""
    if labelled.method != "query" or labelled.line is None or labelled.source[0].start:
        return labelled
    whole = _of_lines(scope, _box_from(scope, scope.page.lines[labelled.line], is_announced=True))
    if whole and len(whole.text) > len(labelled.text):
        labelled.value, labelled.text, labelled.element = whole.value, whole.text, whole.element
    return labelled


def _box_from(scope: Scope, first: Line, is_announced: bool) -> list[Line]:
    """The line, with those that follow it in the same box, up to a heading or a table."""
    area = first.area
    while area.parent and (area.end - area.start == 1 or area.element.tag in ("p", "li")):
        area = area.parent
    is_own_box = area.start >= first.index - 1 and not _holds_the_offer(scope, area.element)
    lines = [first]
    for line in scope.page.lines[
        first.index + 1 : min(area.end, first.index + MAX_DESCRIPTION_LINES)
    ]:
        tag = line.area.element.tag
        if line.hidden > first.hidden:
            continue
        if tag in ("td", "th", "dt") or line.index in scope.asides or is_control(line.runs[0]):
            break
        goes_on = is_own_box or (is_announced and tag in ("p", "li")) or _is_prose(scope, line)
        if not goes_on or (not is_own_box and (tag in HEADINGS or _opens_with_label(scope, line))):
            break
        lines.append(line)
    return lines


def _holds_the_offer(scope: Scope, box: Element) -> bool:
    """It has the title, or the button where the title stands over several columns."""
    button = scope.button.element if scope.button else None
    return scope.title_element in box or (
        button is not None and button.tag != "a" and button in box
    )


def _of_lines(scope: Scope, lines: list[Line]) -> Candidate | None:
    """The text of some lines, less the heading or tab that calls them a description."""
    depth = min((line.hidden for line in lines), default=0)
    lines = [line for line in lines[: 2 * MAX_DESCRIPTION_LINES] if line.hidden == depth]
    while lines and (
        is_furniture(lines[0].text) or scope.schema.terminology.exact(lines[0].folded)
    ):
        del lines[0]
    text = " ".join([line.text for line in lines])
    if len(text) < MIN_SENTENCE_LENGTH / 2:
        return None
    element = lines[0].element.common_ancestor(lines[-1].element)
    linked = sum(
        len(run.text) for line in lines for run in line.runs if run.link or is_control(run)
    )
    are_facts = all(_is_a_fact(scope, line) for line in lines)
    features = {"links": linked / len(text), "facts": are_facts}
    return Candidate("description", text, text, element, features, lines[0].index)


def _is_a_fact(scope: Scope, line: Line) -> bool:
    """A short line that is another term's label or value, or a label with its value."""
    if len(line.text) < PROSE_LENGTH and _opens_with_label(scope, line):
        return True
    if len(line.text) >= MIN_SENTENCE_LENGTH:
        return False
    labels = [line.text, *(node.label for node in scope.tree.above(line.index)[:1])]
    terms = (scope.schema.term_for(label) for label in labels if label)
    return any(term and term.name != "description" for term in terms)


def _is_prose(scope: Scope, line: Line) -> bool:
    text = line.text
    shortest = MIN_SENTENCE_LENGTH / 2 if DENSE_END.search(text[-2:]) else MIN_SENTENCE_LENGTH
    is_sentence = len(text) >= shortest and text.endswith(SENTENCE_ENDS)
    if not (is_sentence or len(text) >= PROSE_LENGTH) or line.area.element.tag in HEADINGS:
        return False
    return not (all(run.link for run in line.runs) or _opens_with_label(scope, line))


def _opens_with_label(scope: Scope, line: Line) -> bool:
    """A sentence may have a colon too: "Made for every day: a pan that lasts"."""
    if not scope.tree.opens_with_label(line):
        return False
    label = scope.tree.labels_in(line)[0].text
    is_a_clause = len(label.split()) >= MIN_CLAUSE_WORDS and line.text.endswith(SENTENCE_ENDS)
    return not is_a_clause or scope.schema.term_for(label, LOOSE) is not None


def _stated_descriptions(scope: Scope) -> Iterator[Candidate]:
    for product in scope.stated:
        stated = product.item.value("description")
        text = " ".join(unescape(TAG.sub(" ", unescape(stated.text))).split()) if stated else ""
        if stated and text:
            features = {"stated": 1.0, "in_open_graph": is_open_graph(scope, product)}
            yield Candidate(
                "description", text, stated.text, stated.element, features, None, "markup"
            )


def _of_a_description(scope: Scope, found: Candidate, others: list[Candidate]) -> Features:
    text, key = found.words, found.key
    opening = fold(text[: 2 * PROSE_LENGTH])
    first = SENTENCE_END.split(opening, maxsplit=1)[0][:PROSE_LENGTH]
    is_notice = phrases("prices", "delivery").search(first) or read_stock(first)
    line = scope.page.lines[found.line] if found.line is not None else None
    return {
        "length": log2(min(len(text), FULL_LENGTH) / MIN_SENTENCE_LENGTH),
        "said_in_both_ways": any(
            key[:OPENING_LENGTH] in other.key or other.key[:OPENING_LENGTH] in key
            for other in others
        ),
        "notice": bool(is_notice),
        "opens_with_a_sum": bool(line and scope.page.view.prices.among(line.runs)),
        "about_reviews": bool(phrases("offers", "reviews").search(opening)),
        "only_the_name": key == key_of(scope.name),
        "holds_the_offer": bool(line and scope.price and line.index <= scope.price.line.index)
        and text.startswith(scope.name)
        and scope.title_element in found.place,
    }


def find_brands(scope: Scope) -> Iterator[Candidate]:
    """A short name by the title, in a box called a brand's, or in a link to the brand's page."""
    page, title = scope.page, scope.title_line
    if title is None:
        return
    named = page.named("offers", "brand_class")
    found: dict[Element, Candidate] = {}
    lines = page.lines[max(title - 2 * LINES_ROUND_TITLE, 0) : title + 1]
    for line in dict.fromkeys([*lines, *scope.near]):
        distance = abs(page.distance(title, line.index))
        for run in () if line.hidden or page.view.prices.among(line.runs) else line.runs:
            lead = BRAND_LEAD.match(run.text)
            text = (run.text[lead.end() :].removesuffix(" Store") if lead else run.text).strip(
                " ·•|,:-"
            )
            if not _may_be_a_brand(scope, text):
                continue
            features: Features = {
                "class_named": any(run.element in box and page.size(box) <= 2 for box in named),
                "links_to_a_brand": _links_to_a_brand(run.link, text),
                "led_in": bool(lead or BRAND_LEAD.match(line.text)),
                "in_the_name": f" {fold(text)} " in f" {fold(scope.name)} ",
            }
            if any(features.values()) or (distance <= 1 and len(line.runs) <= 2):
                features |= {"next_to_title": distance <= 1, "link": run.link is not None}
                found[run.element] = Candidate(
                    "brand", text, run.text, run.element, features, line.index
                )
    yield from found.values()


def brand_features(scope: Scope, found: Candidate) -> Features:
    """What a brand has, however it was found."""
    return {
        "opens_the_name": key_of(scope.name).startswith(found.key),
        "in_page_title": scope.page.names.echoes(found.words),
        "a_country": found.key in _countries(scope.page.reader.conventions.language),
        "a_crumb": any(crumb.text == found.words for crumb in scope.page.crumbs),
    }


@cache
def _countries(language: str | None) -> frozenset[str]:
    return frozenset(map(key_of, locales.country_names(language)))


def _may_be_a_brand(scope: Scope, text: str) -> bool:
    if not 1 < len(text) <= MAX_BRAND_LENGTH or text.count(" ") >= MAX_BRAND_WORDS:
        return False
    folded = fold(text)
    if not has_letter(text) or text[0].islower() or ":" in text or text == scope.name:
        return False
    if scope.schema.terminology.exact(folded) or is_furniture(text) or read_stock(folded):
        return False
    is_trimming = phrases("listings", "trimming").is_all_of(folded)
    return not is_trimming and not (has_digit(text) and " " in text)


def _links_to_a_brand(link: Element | None, text: str) -> bool:
    href = link.attrs["href"].lower() if link else ""
    is_in_folder = not phrases("offers", "brand_folder").all.isdisjoint(LINK_WORD.findall(href))
    return is_in_folder and (key_of(text) in key_of(href) or has_digit(href))


def find_categories(scope: Scope) -> Iterator[Candidate]:
    """The last step of the breadcrumb above the product; the first is only the home page."""
    page = scope.page
    # A category of one product may have its name, but has a page of its own.
    crumbs = [one for one in page.crumbs[1:] if one.url or likeness(one.text, scope.name) < 1]
    if crumbs and page.lines:
        runs, place = page.layout.runs, page.lines[scope.title_line or 0].runs[0].index
        name = crumbs[-1].text.strip(CRUMB_MARKS)
        outwards = chain(reversed(runs[:place]), runs[place:])
        namesakes = (run for run in outwards if run.text.strip(CRUMB_MARKS) == name)
        if shown := next((run for run in namesakes if run.link or not crumbs[-1].url), None):
            features = {
                "last_crumb": 1.0,
                "like_the_name": not shown.link and likeness(name, scope.name) > SAME_NAME,
            }
            yield Candidate("category", name, shown.text, shown.element, features)


def category_features(scope: Scope, found: Candidate) -> Features:
    """A category is named in words: a code or a path is no name."""
    text = found.words
    is_code = not has_letter(text) or (" " not in text and bool(re.search(r"[_/]|\d{3}", text)))
    return {"a_code_or_path": is_code, "names_all_goods": names_all_goods(text)}
