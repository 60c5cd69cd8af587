"""The controls with which a buyer chooses a variant: list boxes, radio buttons, rows of buttons."""

import re
from dataclasses import dataclass, replace

from extraction.blocks.buttons import is_disabled
from extraction.blocks.measures import SCRIPTED_LINKS
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.urls import same_page
from extraction.visual.areas import Run
from extraction.visual.layout import Layout, join_runs
from extraction.vocabulary import fold, phrases

MAX_LABEL_LENGTH = 30
MAX_OPTION_LENGTH = 80
MIN_OPTIONS = 2
MAX_ITEM_ELEMENTS = 6
# The chosen value and a link to a guide may stand between a label and its options.
LABEL_RUNS = 3
PICKED = ("aria-pressed", "aria-checked", "aria-selected")
NAME_BREAKS = " -–—,:/|("
NAME_PART = re.compile(r"[^\W\d_]+")
NAME_WORD = re.compile(r"[^\W\d_]{3,}")


@dataclass(frozen=True, slots=True)
class Option:
    text: str
    element: Element
    is_picked: bool
    is_disabled: bool
    sku: str | None
    # Its own page.
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Choice:
    label: str | None
    element: Element
    options: list[Option]


def find_choices(layout: Layout, elements: list[Element], product: str) -> list[Choice]:
    """The named product's choices, less those of quantity, currency and the like."""
    groups: dict[object, list[Element]] = {}
    labels = {}
    for element in elements:
        if element.tag == "option":
            groups.setdefault(element.closest("select"), []).append(element)
        elif element.tag == "input" and element.attrs.get("type", "").lower() == "radio":
            groups.setdefault(element.attrs.get("name"), []).append(element)
        elif element.tag == "button" or (element.tag == "li" and _is_pressable(layout, element)):
            groups.setdefault(_row_of(element), []).append(element)
        elif element.tag == "a" and (item := element.parent) and _leads_to_a_page(element):
            is_item = item.tag == "li" and len(item.children) == 1
            groups.setdefault((item.parent if is_item else item, "a"), []).append(element)
        elif element.tag == "label" and "for" in element.attrs:
            labels[element.attrs["for"]] = element
    found = (_choice(layout, controls, labels, product) for controls in groups.values())
    return [choice for choice in found if choice]


def _row_of(control: Element) -> Element | None:
    """What holds it and its like, though each may have a box of its own."""
    box = control.parent
    return box.parent if box and control.tag == "button" and len(box.children) == 1 else box


def _is_pressable(layout: Layout, item: Element) -> bool:
    """A list's item that holds no control, but that a script makes into one."""
    inner = layout.document.elements[item.index : min(item.end, item.index + MAX_ITEM_ELEMENTS)]
    if any(one.tag in ("input", "button", "select", "ul") for one in inner):
        return False
    return any(
        one.attrs.get("href", "x").startswith(SCRIPTED_LINKS)
        or one.attrs.get("role") in ("radio", "option")
        or _has_value(one)
        for one in inner
    )


def _has_value(element: Element) -> bool:
    return any(name.startswith("data-") and name.endswith("value") for name in element.attrs)


def _leads_to_a_page(link: Element) -> bool:
    return not link.attrs.get("href", "#").startswith(SCRIPTED_LINKS)


def _choice(
    layout: Layout, controls: list[Element], labels: dict[str, Element], product: str
) -> Choice | None:
    are_links = controls[0].tag == "a"
    if len(controls) < MIN_OPTIONS and not (
        are_links and _beyond(product, layout.text(controls[0]))
    ):
        return None
    options = [option for control in controls if (option := _option(layout, control, labels))]
    # Links such as "Fell Smock - Large" name the product. The sold-out ones may be left out.
    named = [replace(one, text=rest) for one in options if (rest := _beyond(product, one.text))]
    are_named = are_links and 2 * len(named) > len(options)
    if are_named:
        options = named
    elif len(options) < MIN_OPTIONS:
        return None
    holder = controls[0].closest("select") or options[0].element.common_ancestor(
        options[-1].element
    )
    name = (holder if holder.tag == "select" else controls[0]).attrs.get("name", "")
    label = _label(layout, holder, options[0].element, labels)
    wording = fold(" ".join([label or "", *NAME_WORD.findall(name)]))
    counts = [option.text for option in options[:3]] == ["1", "2", "3"][: len(options)]
    # "Size and quantity" is a choice of size, and so is one between "5 kg" and "25 kg".
    varies = bool(label and phrases("offers", "variant").starts(fold(label)))
    if phrases("tables", "quantity").search(wording):
        varies = varies or all(_is_a_pack(one, controls[0].tag) for one in options)
    if counts or (phrases("offers", "not_a_variant").search(wording) and not varies):
        return None
    is_bare = controls[0].tag in ("button", "li", "a") and not all(map(_has_value, controls))
    if is_bare and not phrases("offers", "variant").search(wording):
        return None
    if are_links:
        options = [_with_its_page(layout.document, option) for option in options]
        # Sizes that have a page each show the page's own among them, as filters and menus do not.
        if not are_named and not any(option.is_picked for option in options):
            return None
    words = NAME_WORD.findall(name)
    known = words and phrases("offers", "variant").is_all_of(words[-1].lower())
    return Choice(label or (words[-1].capitalize() if known else None), holder, options)


def _beyond(name: str, text: str) -> str:
    """What the text adds to the name with which it begins."""
    start, rest = text[: len(name)], text[len(name) :]
    if not (name and rest and rest[0] in NAME_BREAKS and start.casefold() == name.casefold()):
        return ""
    return (rest.removesuffix(")") if rest.lstrip().startswith("(") else rest).lstrip(NAME_BREAKS)


def _is_a_pack(option: Option, control: str) -> bool:
    """A list box counts pieces, unless it has measures. Radio buttons with words offer packs."""
    words = NAME_PART.findall(fold(option.text))
    return any(control == "input" or phrases("prices", "measure").is_all_of(word) for word in words)


def _option(layout: Layout, control: Element, labels: dict[str, Element]) -> Option | None:
    attrs, shown = control.attrs, control
    if control.tag == "input":
        shown = labels.get(attrs.get("id", "")) or control.closest("label") or control
    # A swatch shows a colour, and names it only to those who point at it, or listen.
    inner = layout.document.elements[shown.index : min(shown.end, shown.index + MAX_ITEM_ELEMENTS)]
    titles = (one.attrs.get("title") or one.attrs.get("alt") for one in inner)
    text = layout.text(shown) or next(filter(None, titles), attrs.get("aria-label", ""))
    text = text or join_runs(layout.runs_in(shown))
    choose = phrases("offers", "choose")
    prompts = choose.search if text.startswith("-") and text.endswith("-") else choose.starts
    is_prompt = control.tag == "option" and (
        attrs.get("value") == "" or prompts(fold(text).lstrip("-– "))
    )
    if is_prompt or len(text) > MAX_OPTION_LENGTH or not any(map(str.isalnum, text)):
        return None
    is_picked = "selected" in attrs or "checked" in attrs or "true" in map(attrs.get, PICKED)
    return Option(text, shown, is_picked, is_disabled(control), attrs.get("data-sku"))


def _with_its_page(document: Document, link: Option) -> Option:
    url = document.resolve(link.element.attrs["href"])
    return replace(link, url=url, is_picked=link.is_picked or same_page(url, document.url))


def _label(
    layout: Layout, holder: Element, first: Element, labels: dict[str, Element]
) -> str | None:
    """The control's own label, or else the one just before its first option."""
    own = labels.get(holder.attrs.get("id", ""))
    text = layout.text(own) if own else holder.attrs.get("aria-label")
    if not text:
        place = layout.run_starts[(holder if holder.tag == "select" else first).index]
        before = layout.runs[max(place - LABEL_RUNS, 0) : place]
        text = next((run.text for run in reversed(before) if _reads_as_label(run)), "")
    text = re.split("[:：]", text)[0].strip(" *")
    return text if 0 < len(text) <= MAX_LABEL_LENGTH else None


def _reads_as_label(run: Run) -> bool:
    folded = fold(run.text)
    is_known = any(
        phrases("offers", kind).is_all_of(folded) for kind in ("variant", "not_a_variant")
    )
    asks = all(phrases("offers", kind).search(folded) for kind in ("choose", "variant"))
    return is_known or asks or ":" in folded or run.element.tag in ("label", "legend", "th", "dt")
