"""The description, brand, category and other plain texts of a product's own page."""

import re
from html import unescape
from itertools import chain

from extraction.blocks.subject import Subject
from extraction.blocks.subject.names import SAME_NAME, likeness
from extraction.discovery.breadcrumb import read_breadcrumb
from extraction.html.element import HEADINGS, Element
from extraction.html.markup import read_markup
from extraction.html.markup.reading import PRODUCT_TYPES
from extraction.sdom.product.draft import Draft
from extraction.values.stock import read_stock
from extraction.visual.areas import Line
from extraction.visual.layout import join_runs
from extraction.vocabulary import fold, phrases

STATED_NAMES = {
    "brand": ("brand", "manufacturer"),
    "color": ("color",),
    "size": ("size",),
    "material": ("material",),
    "category": ("category",),
    "origin": ("countryoforigin",),
}
# A sentence is at least this long, or half so in scripts without spaces.
MIN_SENTENCE_LENGTH = 24
# A line this long is prose, however it ends.
PROSE_LENGTH = 72
SENTENCE_ENDS = (".", "!", "。", "！")
MAX_DESCRIPTION_LINES = 40
MAX_HEADING_LENGTH = 40
CATEGORY_BREAK = re.compile(r"\s*[>»]\s*|\s/\s|/(?=.*/)|(?<=\w)/(?=[A-Z][a-z])")
TAG = re.compile(r"<[a-zA-Z/][^<>]*>")


def read_stated_texts(draft: Draft) -> None:
    for term, names in STATED_NAMES.items():
        for stated in draft.stated_values(*names):
            if "://" not in stated.text:
                steps = CATEGORY_BREAK.split(stated.text) if term == "category" else [stated.text]
                value = steps[-1].rpartition(": ")[2]
                draft.put_stated(term, value, stated)


def read_brand_link(draft: Draft) -> None:
    """By the title, a link into the shop's folder of brands names the maker."""
    folders = phrases("offers", "brand_folder").all
    for run in (run for line in draft.near if not line.hidden for run in line.runs if run.link):
        steps = run.link.attrs["href"].lower().rstrip("/").split("/") if run.link else []
        is_in_folder = not folders.isdisjoint(steps[-2:-1])
        if is_in_folder and likeness(fold(run.text), steps[-1]) >= SAME_NAME:
            draft.put("brand", run.text, run.text, run.element)


def read_description(draft: Draft, subject: Subject) -> None:
    """What stands under a heading that says so; else the markup's; else the first prose."""
    lines = [line for line in draft.lines if line.index > subject.line.index]
    markup = read_markup(draft.view.layout.document)
    paired = {run.line for pair in draft.pairs for run in pair.runs}
    for place, line in enumerate(lines):
        if len(line.text) <= MAX_HEADING_LENGTH and not line.runs[0].link:
            found = draft.schema.terminology.exact(line.folded)
            if found and found.meaning.name == "description":
                _put_prose(draft, lines[place + 1 :], paired, line.text)
    for item in draft.stated:
        is_product = item.types & PRODUCT_TYPES and item is not markup.open_graph
        if is_product and (stated := item.value("description")):
            text = " ".join(unescape(TAG.sub(" ", stated.text)).split())
            draft.put_stated("description", text, stated)
    if not draft.has("description"):
        first = next(
            (place for place, line in enumerate(lines) if _is_prose(draft, line, paired)),
            len(lines),
        )
        _put_prose(draft, lines[first:], paired, None)
    for stated in draft.stated_values("description"):
        draft.put_stated("description", stated.text, stated)


def _is_prose(draft: Draft, line: Line, paired: set[Line]) -> bool:
    text = line.text
    shortest = MIN_SENTENCE_LENGTH / 2 if text.endswith("。") else MIN_SENTENCE_LENGTH
    is_sentence = len(text) >= shortest and text.endswith(SENTENCE_ENDS)
    if not (is_sentence or len(text) >= PROSE_LENGTH) or line in paired or line.hidden:
        return False
    is_notice = phrases("prices", "delivery").search(line.folded) or read_stock(line.folded)
    return not (is_notice or line.runs[0].link or draft.view.prices.among(line.runs))


def _put_prose(draft: Draft, lines: list[Line], paired: set[Line], label: str | None) -> None:
    """The first line, with those that follow it in the same box up to a heading or a table."""
    if not lines or draft.has("description") or len(lines[0].text) < MIN_SENTENCE_LENGTH / 2:
        return
    box: Element = lines[0].area.element
    box = box.parent or box if box.tag in ("p", "li") else box
    taken: list[Line] = []
    for line in lines[:MAX_DESCRIPTION_LINES]:
        holder = line.area.element
        is_beyond = holder not in box or holder.tag in HEADINGS
        if is_beyond or line in paired or line.hidden != lines[0].hidden:
            break
        is_announced = label and holder.tag in ("p", "li")
        if taken and not is_announced and not _is_prose(draft, line, paired):
            break
        taken.append(line)
    if taken:
        text = join_runs([run for line in taken for run in line.runs])
        element = taken[0].element.common_ancestor(taken[-1].element)
        draft.put("description", text, text, element, label)


def read_category(draft: Draft, subject: Subject) -> None:
    """The last step of the breadcrumb above the product; the first is only the home page."""
    crumbs = [] if draft.has("category") else read_breadcrumb(draft.view, subject.title)[1:]
    names = [one.text for one in crumbs if likeness(fold(one.text), fold(subject.title)) < 1]
    if names:
        runs, place = draft.view.layout.runs, subject.line.runs[0].index
        outwards = chain(reversed(runs[:place]), runs[place:])
        if shown := next((run for run in outwards if run.text == names[-1]), None):
            draft.put("category", shown.text, shown.text, shown.element)
