"""What speaks for and against a candidate however it was found: its place, and its shape."""

import re
from collections import Counter
from math import log2

from extraction.blocks.regions import Region
from extraction.html.element import HEADINGS
from extraction.html.urls import is_home
from extraction.query.terms import WORDED_TYPES
from extraction.schemas import Term
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.names import is_site_page
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.values.addresses import names_town
from extraction.values.characters import has_digit, has_letter
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

BY_REGION = {
    Region.SIDEBAR: "in_sidebar",
    Region.FEATURED: "in_sidebar",
    Region.HEADER: "in_header",
    Region.MENU: "in_menu",
}
# A thing's main facts stand within so many lines of its title, and its title so far above them.
FIRST_FACT_LINES, LEADING_LINES = 8, 12
MAX_FACT_LENGTH = 100
MAX_OWN_VALUES, MAX_LIKE_LABELS = 5, 2
BEST_SYNONYMS = 3
# The link "Leeds (31)" narrows a search.
COUNTED = re.compile(r" \(\d{1,3}(?:,\d{3})*\)$")
SENTENCE_END = re.compile(r"(?<=[a-z\d]{4})\. (?=[A-Z])|[。|]")
# These are found by their shape, so it says nothing more for them.
BY_SHAPE = ("recognised", "mentioned")
GUESSED = (*BY_SHAPE, "class_named", "byline", "only_in_page_title")


def add_place(scope: Scope, term: Term, candidates: list[Candidate]) -> None:
    """A thing's facts stand in the page's own content, in plain view, near and under its title."""
    page, title = scope.page, scope.title_line if scope.kind == PAGE else None
    in_columns = sum(bool(one.features.get("in_its_column")) for one in candidates)
    for one in candidates:
        if one.line is None:
            continue
        features = one.features
        features["hidden"] = page.layout.style(one.place).hidden > 0
        if scope.kind != PAGE:
            continue
        if scope.schema.base == "product":
            features["in_another_product"] = scope.is_foreign(one.place)
        if one.basis and term.type == "money":
            continue
        if name := _region(scope, term, one):
            features[name] = 1
        if term.type != "money":
            features["in_an_aside"] = one.line in scope.asides
            features["in_a_nested_section"] = one.line in scope.nested_lines and not term.terms
        if features.get("in_its_column") and not term.terms:
            # The cells of a column must not outweigh the rest by their number.
            features["one_of_a_column"] = 1 + log2(in_columns) / 4
        if title is not None:
            distance = page.distance(title, one.line)
            features["far_from_title"] = log2(1 + abs(distance))
            features["above_title"] = distance < 0
            features["among_first_facts"] = (
                0 <= distance - (not features.get("byline")) < FIRST_FACT_LINES
            )
            features["ruled_by_title"] = one.line in scope.ruled_lines


def _region(scope: Scope, term: Term, candidate: Candidate) -> str | None:
    regions = scope.page.view.regions
    region = regions.of(candidate.place)
    if region is Region.CONTENT or region is regions.of(scope.title_element):
        return None
    # A row of icons looks like a menu, but an e-mail address is no way round a site.
    if region is Region.MENU and term.type == "email":
        return None
    if region is Region.FOOTER and _is_named_in_frame(scope):
        return "in_sidebar"
    return BY_REGION.get(region, "outside_content")


def _is_named_in_frame(scope: Scope) -> bool:
    """On a person's own site, the footer speaks of that person."""
    title, regions = scope.schema.title, scope.page.view.regions
    if not (title and title.type == "person" and scope.page.names.opens_with(scope.name)):
        return False
    frame = (Region.HEADER, Region.FOOTER)
    return any(
        scope.name in one.text and regions.of(one.element) in frame for one in scope.page.lines
    )


def add_sense(scope: Scope, term: Term, candidates: list[Candidate]) -> None:
    """What the schema's own words say of a value: its shape, and whose it is."""
    labels = Counter(
        label for label, _ in {(one.label, one.key) for one in candidates if one.label}
    )
    title = key_of(scope.name)
    for one in candidates:
        features = one.features
        is_guess = any(map(features.get, GUESSED))
        features["is_the_title"] = is_guess and one.key == title
        features["claimed_by_another_term"] = is_guess and _is_claimed(scope, one)
        if one.line is None or term.terms:
            continue
        features |= _shape(scope, term, one) | _context(
            scope, term, one, scope.page.lines[one.line]
        )
        if scope.kind == PAGE and features.get("labelled") and term.type != "money":
            features["label_repeats"] = labels[one.label or ""] > MAX_LIKE_LABELS
    if term.examples or term.choices:
        _mark_menus([one for one in candidates if one.line and not one.features.get("labelled")])


def _is_claimed(scope: Scope, guess: Candidate) -> bool:
    """A text that is plainly one term's value is not also a guess for another."""
    return any(
        other.line == guess.line
        and other.method == "query"
        and key_of(other.words) == key_of(guess.words)
        for name, others in scope.candidates.items()
        if name != guess.term
        for other in others
    )


def _context(scope: Scope, term: Term, one: Candidate, line: Line) -> Features:
    page, text = scope.page, one.words
    is_worded = term.type in WORDED_TYPES
    # A known word that leads the title was found there, which is no second witness.
    is_from_title = one.features.get("mentioned") and term.known_values.search(fold(text))
    before = page.lines[max(line.index - 1, 0) : line.index + 1]
    user = key_of(text.partition("@")[0]) if term.type == "email" else ""
    return {
        "in_page_title": is_worded and page.names.echoes(text) and not is_from_title,
        "site_name": is_worded and one.method != "query" and page.names.is_site(text),
        "one_of_many": bool(line.runs[0].link and COUNTED.search(line.text)),
        "in_a_form": line.index in page.form_lines,
        "of_another": bool(term.not_under) and _is_of_another(scope, term, one, line),
        "after_an_address": term.type == "phone" and any(names_town(x.text) for x in before),
        "made_of_the_name": any(
            len(word) > 2 and key_of(word) in user for word in scope.name.split()
        ),
    }


def _is_of_another(scope: Scope, term: Term, one: Candidate, line: Line) -> bool:
    """Whether its sentence, or a heading or label that rules it, has a word such as "Secretary"."""
    places = (line.text.find(text) for text in (one.words, one.text))
    before = line.text[: next((place for place in places if place >= 0), 0)]
    rulers = [node for node in scope.tree.above(line.index) if node.text != one.label]
    texts = [SENTENCE_END.split(before)[-1], *(node.text for node in rulers[:2])]
    return any(term.other_subjects.search(fold(text)) for text in texts if scope.name not in text)


def _shape(scope: Scope, term: Term, one: Candidate) -> Features:
    text, features = one.words, one.features
    if any(map(features.get, BY_SHAPE)):
        label = term.labels.search(fold(text)) if term.type == "text" else None
        match = scope.schema.terminology.exact(label.text) if label else None
        return {"says_what_it_is": match is not None and match.rank < BEST_SYNONYMS}
    has_shape = bool(term.examples or term.looks_like)
    may_be_long = features.get("labelled") and not has_shape
    found: Features = {
        "prose": term.type in WORDED_TYPES and len(text) > MAX_FACT_LENGTH and not may_be_long
    }
    if has_shape:
        fits = _is_well_shaped(scope, term, text if term.type in WORDED_TYPES else one.text)
    elif term.type in ("person", "address"):
        fits = scope.page.reader.read_type(term.type, text, expected=False) is not None
    else:
        return found
    # A byline is a proper name by how it is found, and names come in every shape.
    found |= {
        "well_shaped": fits,
        "ill_shaped": not (fits or (term.byline and term.type == "text")),
    }
    # A bare number is no cuisine, and "Location: Downtown" no address.
    if term.type == "address":
        found["wrong_characters"] = not has_digit(str(one.value))
    else:
        found["wrong_characters"] = bool(term.examples) and not has_letter(text)
    return found


def _is_well_shaped(scope: Scope, term: Term, text: str) -> bool:
    if term.examples and term.known_values.search(fold(text)):
        return True
    return bool(term.looks_like and scope.page.reader.searcher.search(term.looks_like, text))


def _mark_menus(candidates: list[Candidate]) -> None:
    """Many known values with nothing between them are the site's choice of genres or teams."""
    rows: list[list[Candidate]] = []
    for one in sorted(candidates, key=lambda one: one.line or 0):
        if not rows or (one.line or 0) - (rows[-1][-1].line or 0) > 1:
            rows.append([])
        rows[-1].append(one)
    for row in rows:
        items = {
            str(item)
            for one in row
            for item in (one.value if isinstance(one.value, list) else [one.value])
        }
        if len(items) > MAX_OWN_VALUES and all(one.place.closest("a") for one in row):
            for one in row:
                one.features["one_of_many"] = 1


def add_title_sense(scope: Scope, term: Term, titles: list[Candidate]) -> None:
    """A title has the schema's shape, stands above the facts, and is none of them."""
    facts = [one for name, found in scope.candidates.items() if name != term.name for one in found]
    claimed = {key_of(one.words) for one in facts if not one.features.get("mentioned")}
    others = [other for other in scope.schema.terms.values() if other is not term]
    outer = _heading_of_something_else(scope, titles) if scope.kind == PAGE else None
    for one in titles:
        line = one.line
        led = {
            fact.term
            for fact in facts
            if line is not None and 0 <= (fact.line or -1) - line < LEADING_LINES
        }
        is_shaped = bool(term.looks_like) and _is_well_shaped(scope, term, one.text)
        is_known = any(other.known_values.is_all_of(fold(one.words)) for other in others)
        one.features |= {
            "well_shaped": is_shaped or term.type != "text",
            "ill_shaped": (bool(term.looks_like) and not is_shaped) or is_known,
            "another_terms_value": one.key in claimed,
            "leads_facts": min(len(led), 2) / 2,
            "above_another_subject": outer is not None
            and term.type != "text"
            and not _is_under(one, outer),
        }


def _is_under(title: Candidate, heading: Line) -> bool:
    return title.line is not None and title.line > heading.index


def _heading_of_something_else(scope: Scope, titles: list[Candidate]) -> Line | None:
    """Above the heading "Open day", "Acme Tools" is the site, however like a name it looks."""
    page = scope.page
    names = [fold(one.words) for one in titles if one.features.get("in_page_title")]
    if is_home(page.document.url) and any(one.features.get("unshown") for one in titles):
        return None
    speaks_of_self = phrases("described", "first_person").search
    for line in page.view.content_lines:
        if line.area.element.tag not in HEADINGS[:3] or any(name in line.folded for name in names):
            continue
        if any(
            phrases("described", kind).is_all_of(line.folded) for kind in ("own_pages", "greetings")
        ):
            continue
        if is_site_page(line.text) and any(speaks_of_self(one.folded) for one in page.lines):
            continue
        is_main = line.area.element.tag == "h1" and len(page.document.all("h1")) == 1
        if page.names.opens_with(line.text) or (is_main and is_site_page(line.text)):
            return line
    return None
